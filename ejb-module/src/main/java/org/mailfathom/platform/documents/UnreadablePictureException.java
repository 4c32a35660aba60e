package org.mailfathom.platform.documents;

/** Says why a file cannot be drawn. It is unchecked, since PDFBox passes over an {@code IOException} within a page. */
final class UnreadablePictureException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final ExtractionStatus status;

    UnreadablePictureException(ExtractionStatus status, String reason) {
        super(reason);
        this.status = status;
    }

    ExtractionStatus status() {
        return status;
    }
}
