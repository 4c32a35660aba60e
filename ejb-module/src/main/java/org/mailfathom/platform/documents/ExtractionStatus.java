package org.mailfathom.platform.documents;

/** Whether a file's text could be read, and if not, why. The names are stored. */
public enum ExtractionStatus {
    READ(""),
    CUT("The text is too long; its end was not read."),
    ENCRYPTED("The file is encrypted: it needs a password."),
    SCANNED("The file is scanned, or a picture, and OCR has not read it. get_attachment_image shows it."),
    PARTLY_SCANNED("It has scanned pages or pictures, and OCR has not read them. get_attachment_image shows them."),
    RECOGNIZED(
            "Text was recognized by OCR in a scan or a picture, and may have mistakes. get_attachment_image shows the original."),
    RECOGNIZED_CUT("The scan is too long or too complex: OCR was cut off at its limit, and some pages were not read."
            + " The recognized text may have mistakes. get_attachment_image shows any page."),
    PICTURE("The file is scanned, or a picture, and OCR found no text in it. get_attachment_image shows it."),
    EMPTY("The file holds no text."),
    DAMAGED("The file is damaged."),
    OVERSIZED("The file is oversized: text is read from files of up to 50 MB."),
    TOO_COMPLEX("The file is too large or too complex inside: it took its parser too much time or memory."),
    UNSUPPORTED("Text is not read from this kind of file."),
    UNKNOWN_COMPRESSION("The file is packed by a method that cannot be unpacked here, such as PPMd."),
    UNPACK_LIMIT(
            "What it holds is too large or too deeply nested, so unpacking was cut off. The limits are 5 levels, 10,000 files, 50 MB for a file and 200 MB in all."),
    INNER_SCANNED(
            "A file within it is scanned, or a picture, and OCR has not read it. get_attachment_image shows that file."),
    INNER_ENCRYPTED("A file within it is encrypted: it needs a password."),
    INNER_UNREAD("A file within it is damaged, too complex or packed by an unknown method, and was not read in full."),
    /** Not stored: it stands for any status that an earlier release gave. */
    OUTDATED("An earlier release read the file, and it has yet to be read again.");

    private final String explanation;

    ExtractionStatus(String explanation) {
        this.explanation = explanation;
    }

    /** Whether OCR may find more text. */
    public boolean awaitsOcr() {
        return this == SCANNED || this == PARTLY_SCANNED || this == INNER_SCANNED;
    }

    public String explanation() {
        return explanation;
    }
}
