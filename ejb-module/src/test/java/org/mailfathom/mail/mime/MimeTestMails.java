package org.mailfathom.mail.mime;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Base64;

/** Writes mails for the tests, and reads them as a caller would. */
public final class MimeTestMails {
    private MimeTestMails() {}

    public static InputStream stream(String mail) {
        return new ByteArrayInputStream(mail.getBytes(UTF_8));
    }

    static ParsedMail parse(String mail) {
        return parse(mail.getBytes(UTF_8));
    }

    static ParsedMail parse(byte[] mail) {
        try {
            return MailParser.parse(new ByteArrayInputStream(mail));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static String html(String markup) {
        return "Content-Type: text/html; charset=utf-8\r\n\r\n" + markup;
    }

    public static MailBody htmlBody(String markup) {
        return parse(html(markup)).body();
    }

    static String multipart(String subtype, String... parts) {
        String boundary = "b" + Integer.toHexString(Arrays.hashCode(parts));
        return "Content-Type: multipart/" + subtype + "; boundary=" + boundary + "\r\n\r\n--" + boundary + "\r\n"
                + String.join("\r\n--" + boundary + "\r\n", parts) + "\r\n--" + boundary + "--\r\n";
    }

    /** @param type may go on with further header lines */
    static String file(String type, byte[] content) {
        return "Content-Type: " + type + "\r\nContent-Transfer-Encoding: base64\r\n\r\n"
                + Base64.getMimeEncoder().encodeToString(content);
    }

    static byte[] bytesOf(String mail, int index) throws IOException {
        var out = new ByteArrayOutputStream();
        MailParser.copyAttachment(stream(mail), index, out);
        return out.toByteArray();
    }

    static String textOf(String mail, int index) throws IOException {
        String type = parse(mail).file(index).mediaType();
        var content = new ByteArrayInputStream(bytesOf(mail, index));
        return type.startsWith("message/")
                ? AttachmentTextExtractor.ofMail(content, (name, innerType, inner) -> {})
                : AttachmentTextExtractor.ofText(type, content);
    }
}
