package org.mailfathom.mail.mime;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URLConnection;
import java.util.Base64;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.mailfathom.platform.core.Texts;
import org.mailfathom.platform.documents.MediaTypes;

/** Numbers and names the pictures of one mail's body, and hands them to a receiver. */
final class InlineImages {
    private static final String DATA_MARK = ";base64,";
    private static final Pattern DATA_URL =
            Pattern.compile("(?i)\\ssrc=[\"']?data:(image/[\\w.+-]{1,40});base64,([A-Za-z0-9+/=\\s]++)");
    private static final int SIGNATURE_BYTES = 16;

    private final MimePartWalker.AttachmentReceiver receiver;
    private int count;

    InlineImages(MimePartWalker.AttachmentReceiver receiver) {
        this.receiver = receiver;
    }

    /** Returns whether to go on. */
    boolean add(MimePartInfo part, InputStream content) throws IOException {
        // Fonts and style sheets are of no use without the HTML.
        if (part.mediaType().startsWith("font/")
                || part.mediaType().equals("text/css")
                || count == MimeParserLimits.MAX_PARTS) {
            return true;
        }
        var ahead = new StreamLookahead(content, SIGNATURE_BYTES);
        if (ahead.bytes().length == 0) {
            return true;
        }
        String type = part.mediaType();
        if (type.equals(MediaTypes.UNKNOWN)
                && URLConnection.guessContentTypeFromStream(new ByteArrayInputStream(ahead.bytes()))
                        instanceof String seen
                && seen.startsWith("image/")) {
            type = seen;
        }
        String name = part.fileName().isEmpty()
                ? AttachmentFileNames.generate("picture-" + (count + 1), type)
                : part.fileName();
        return receiver.receive(
                ParsedMail.FIRST_INLINE_IMAGE + count++,
                new MimePartInfo(type, part.contentType(), name, false),
                ahead.from(0));
    }

    /** Some clients paste a picture into the HTML itself (RFC 2397). Returns whether to go on. */
    boolean addPastedInto(String markup) throws IOException {
        if (!markup.contains(DATA_MARK)) {
            return true;
        }
        Matcher url = DATA_URL.matcher(markup);
        boolean goOn = true;
        while (goOn && count < MimeParserLimits.MAX_PARTS && url.find()) {
            goOn = add(
                    new MimePartInfo(Texts.caseless(url.group(1)), ParameterizedHeader.parse(""), "", false),
                    new ByteArrayInputStream(decodeBase64(url.group(2))));
        }
        return goOn;
    }

    /** Returns no bytes for damaged data, for which no mail client shows a picture either. */
    private static byte[] decodeBase64(String base64) {
        try {
            return Base64.getMimeDecoder().decode(base64);
        } catch (IllegalArgumentException damaged) {
            return new byte[0];
        }
    }
}
