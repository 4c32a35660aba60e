package org.mailfathom.mail.outlook;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;

import com.google.common.base.CharMatcher;
import com.google.common.io.ByteSource;
import jakarta.mail.internet.ContentDisposition;
import jakarta.mail.internet.MimeUtility;
import jakarta.mail.internet.ParameterList;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.poi.hmef.CompressedRTF;
import org.apache.poi.util.LittleEndian;
import org.apache.tika.parser.microsoft.msg.RTFEncapsulatedHTMLExtractor;
import org.jspecify.annotations.Nullable;
import org.mailfathom.mail.outlook.ConvertedMail.Encoding;
import org.mailfathom.mail.outlook.ConvertedMail.Leaf;
import org.mailfathom.mail.outlook.ConvertedMail.Multipart;
import org.mailfathom.mail.outlook.ConvertedMail.Part;
import org.mailfathom.mail.outlook.ConvertedMail.Prefixed;
import org.mailfathom.platform.core.Texts;

/** Arranges a message's bodies and attachments as MIME parts, much as Exchange does ([MS-OXCMAIL] §2.1). */
final class MimeBodyBuilder {
    static final int ATTACHMENT_DATA = 0x3701;

    private static final int MAX_DEPTH = 10;
    private static final int MAX_ATTACHMENTS = 2_000;
    private static final int MAX_TEXT_BYTES = 48 << 20;

    private static final int PLAIN_BODY = 0x1000;
    private static final int REPORT_TEXT = 0x1001;
    private static final int RTF_BODY = 0x1009;
    private static final int HTML_BODY = 0x1013;
    private static final int SHORT_FILE_NAME = 0x3704;
    private static final int ATTACH_METHOD = 0x3705;
    private static final int FILE_NAME = 0x3707;
    private static final int SHORT_PATH = 0x3708;
    private static final int PATH = 0x370D;
    private static final int MEDIA_TYPE = 0x370E;
    private static final int CONTENT_ID = 0x3712;
    private static final int EMBEDDED_MESSAGE = 5;

    private static final int RTF_HEADER_BYTES = 16;
    private static final Pattern PLAIN_MEDIA_TYPE =
            Pattern.compile("(?!multipart/|message/)[a-z0-9.+-]{1,60}/[a-z0-9.+_-]{1,100}");
    private static final Pattern CID = Pattern.compile("(?i)cid:([^\\s\"'<>)]{1,500})");

    private int attachments;
    private int lostAttachments;
    private long textBytes;

    int lostAttachments() {
        return lostAttachments;
    }

    Part message(MapiProperties message, int depth) throws IOException {
        if (depth > MAX_DEPTH) {
            throw new OutlookLimitException("it has mails attached more than " + MAX_DEPTH + " deep");
        }
        var people = MapiAddresses.of(message);
        String headers = MimeHeaderBuilder.of(message, people);
        spend(headers.length());
        Optional<Part> signed = smime(message);
        return new Prefixed(headers, signed.isPresent() ? signed.get() : body(message, people, depth));
    }

    /** Outlook keeps a signed or encrypted mail's MIME whole, as its only attachment ([MS-OXOSMIME]). */
    private static Optional<Part> smime(MapiProperties message) throws IOException {
        String kind = message.line(OutlookItem.MESSAGE_CLASS).toLowerCase(Locale.ROOT);
        if (!kind.contains(".smime") || message.object().attachmentCount() != 1) {
            return Optional.empty();
        }
        MapiProperties only = message.of(message.object().attachment(0));
        boolean clear = kind.endsWith(".multipartsigned")
                || only.line(MEDIA_TYPE).toLowerCase(Locale.ROOT).startsWith("multipart/signed");
        return only.object()
                .value(ATTACHMENT_DATA)
                .map(data -> clear
                        ? new Leaf("", Encoding.ENTITY, data.bytes())
                        : new Leaf(
                                "Content-Type: application/pkcs7-mime; name=smime.p7m\r\n"
                                        + disposition("attachment", "smime.p7m"),
                                Encoding.BASE64,
                                data.bytes()));
    }

    private Part body(MapiProperties message, MapiAddresses people, int depth) throws IOException {
        String plain = message.text(PLAIN_BODY);
        plain = plain.isBlank() ? message.text(REPORT_TEXT) : plain;
        Leaf html = storedHtml(message);
        byte[] rtf = html == null ? rtfOf(message, plain.isBlank()) : new byte[0];
        if (rtf.length > 0 && RTFEncapsulatedHTMLExtractor.extract(rtf) instanceof String wrapped) {
            html = text("text/html", wrapped);
        }
        List<Part> forms = new ArrayList<>();
        if (plain.isBlank() && html == null && rtf.length > 0) {
            spend(rtf.length);
            forms.add(new Leaf("Content-Type: text/rtf\r\n", Encoding.BASE64, ByteSource.wrap(rtf)));
        } else if (!plain.isBlank() || html == null) {
            forms.add(text("text/plain", plain));
        }

        Set<String> shownIds = html == null
                ? Set.of()
                : CID.matcher(html.bytes().asCharSource(ISO_8859_1).read())
                        .results()
                        .map(found -> found.group(1))
                        .collect(toSet());
        List<Part> related = new ArrayList<>();
        List<Part> mixed = new ArrayList<>();
        addAttachments(message, shownIds, related, mixed, depth);
        if (html != null) {
            related.addFirst(html);
            forms.add(multipart("related", related, depth));
        }
        if (MeetingCalendar.of(message, people).orElse(null) instanceof MeetingCalendar meeting) {
            forms.add(text("text/calendar; method=" + meeting.method(), meeting.text()));
        }
        mixed.addFirst(multipart("alternative", forms, depth));
        return multipart("mixed", mixed, depth);
    }

    private void addAttachments(
            MapiProperties message, Set<String> shownIds, List<Part> inline, List<Part> attached, int depth)
            throws IOException {
        int count = message.object().attachmentCount();
        attachments += count;
        if (attachments > MAX_ATTACHMENTS) {
            throw new OutlookLimitException("it has more than " + MAX_ATTACHMENTS + " attachments");
        }
        for (int at = 0; at < count; at++) {
            int index = at;
            try {
                OutlookItem.guarded(() -> {
                    MapiProperties attachment = message.of(message.object().attachment(index));
                    String id = CharMatcher.anyOf("<> ").removeFrom(attachment.line(CONTENT_ID));
                    return shownIds.contains(id)
                            ? inline.add(file(attachment, "inline", "Content-ID: <" + id + ">\r\n"))
                            : attached.add(
                                    attachment.number(ATTACH_METHOD) == EMBEDDED_MESSAGE
                                            ? attachedMail(attachment, depth)
                                            : file(attachment, "attachment", ""));
                });
            } catch (OutlookLimitException tooMuch) {
                throw tooMuch;
            } catch (IOException damage) {
                lostAttachments++;
            }
        }
    }

    private Part attachedMail(MapiProperties attachment, int depth) throws IOException {
        var inner = MapiProperties.ofMessage(attachment.object().embeddedMessage(), attachment.charset());
        String name = attachment.line(MapiProperties.DISPLAY_NAME, FILE_NAME).replaceFirst("(?i)\\.(msg|eml)$", "");
        return new Prefixed(
                "Content-Type: message/rfc822\r\n" + disposition("attachment", name.isEmpty() ? "" : name + ".eml")
                        + "\r\n",
                message(inner, depth + 1));
    }

    private Part file(MapiProperties attachment, String disposition, String moreHeaders) throws IOException {
        String name = attachment.line(FILE_NAME, SHORT_FILE_NAME, MapiProperties.DISPLAY_NAME);
        if (!(attachment.object().value(ATTACHMENT_DATA).orElse(null) instanceof MapiObject.Value data)) {
            // A file on a share or in the cloud is attached by its address alone.
            String link = attachment.line(PATH, SHORT_PATH);
            if (link.isEmpty()) {
                throw new IOException("The attachment has no content");
            }
            return new Prefixed(disposition("attachment", name + ".link.txt"), text("text/plain", link));
        }
        String stated = attachment.line(MEDIA_TYPE).toLowerCase(Locale.ROOT);
        // RFC 2046 §5 allows no base64 for a message, so it goes as a file that opens by its name.
        if (stated.equals("message/rfc822") && !name.toLowerCase(Locale.ROOT).endsWith(".eml")) {
            name += ".eml";
        }
        String type = PLAIN_MEDIA_TYPE.matcher(stated).matches() ? stated : typeByName(name);
        return new Leaf(
                "Content-Type: " + type + "\r\n" + disposition(disposition, name) + moreHeaders,
                Encoding.BASE64,
                data.bytes());
    }

    /** Pictures need their type to be shown. A list from a library or the JDK could change, and the bytes with it. */
    private static String typeByName(String name) {
        String extension = name.substring(name.lastIndexOf('.') + 1).toLowerCase(Locale.ROOT);
        return switch (extension) {
            case "png", "gif", "bmp", "webp", "jpeg", "tiff" -> "image/" + extension;
            case "jpg" -> "image/jpeg";
            case "tif" -> "image/tiff";
            case "pdf" -> "application/pdf";
            case "ics" -> "text/calendar";
            default -> "application/octet-stream";
        };
    }

    private @Nullable Leaf storedHtml(MapiProperties message) throws IOException {
        if (!(message.object().value(HTML_BODY).orElse(null) instanceof MapiObject.Value stored)
                || stored.bytes().isEmpty()) {
            return null;
        }
        if (stored.type() == MapiObject.Value.UNICODE) {
            return text("text/html", message.text(HTML_BODY));
        }
        Charset charset = message.internetCharset().orElse(null);
        if (charset != null && charset.name().startsWith("UTF-16")) {
            return text("text/html", new String(message.bytes(HTML_BODY), UTF_16LE));
        }
        // The bytes stay as they are. With no charset, the parser reads the meta element.
        return text(
                charset == null ? "text/html" : "text/html; charset=" + MimeUtility.mimeCharset(charset.name()),
                CharMatcher.is('\0').trimTrailingFrom(new String(message.bytes(HTML_BODY), ISO_8859_1)),
                ISO_8859_1);
    }

    /** Damaged RTF is passed over if the mail has its text in plain form too. */
    private static byte[] rtfOf(MapiProperties message, boolean needed) throws IOException {
        try {
            return OutlookItem.guarded(() -> decompress(message.bytes(RTF_BODY)));
        } catch (IOException damage) {
            if (needed) {
                throw damage;
            }
            return new byte[0];
        }
    }

    /** Follows [MS-OXRTFCP]. POI goes on past the end mark, so its output is cut to the stated length. */
    private static byte[] decompress(byte[] stored) throws IOException {
        if (stored.length <= RTF_HEADER_BYTES) {
            return new byte[0];
        }
        var rtf = new ByteArrayOutputStream();
        long length = LittleEndian.getUInt(stored, 4);
        if (length > MAX_TEXT_BYTES) {
            throw tooMuchText();
        }
        new CompressedRTF().decompress(new ByteArrayInputStream(stored), rtf);
        return Arrays.copyOf(rtf.toByteArray(), (int) Math.min(length, rtf.size()));
    }

    private Leaf text(String type, String text) throws IOException {
        return text(type + "; charset=UTF-8", text, UTF_8);
    }

    private Leaf text(String type, String text, Charset charset) throws IOException {
        byte[] bytes = (text.replaceAll("\r\n?|\n", "\r\n") + (text.endsWith("\n") ? "" : "\r\n")).getBytes(charset);
        spend(bytes.length);
        return new Leaf("Content-Type: " + type + "\r\n", Encoding.QUOTED_PRINTABLE, ByteSource.wrap(bytes));
    }

    private void spend(int bytes) throws IOException {
        textBytes += bytes;
        if (textBytes > MAX_TEXT_BYTES) {
            throw tooMuchText();
        }
    }

    private static OutlookLimitException tooMuchText() {
        return new OutlookLimitException("it has more than " + (MAX_TEXT_BYTES >> 20) + " MB of text");
    }

    /** Neither quoted-printable nor base64 can hold "=_", so the boundary need not be random. */
    private static Part multipart(String subtype, List<Part> parts, int depth) {
        String boundary = "=_" + depth + "_outlook_" + subtype;
        return parts.size() == 1
                ? parts.getFirst()
                : new Multipart(
                        "Content-Type: multipart/" + subtype + "; boundary=\"" + boundary + "\"\r\n", boundary, parts);
    }

    private static String disposition(String disposition, String fileName) {
        var parameters = new ParameterList();
        if (!fileName.isEmpty()) {
            parameters.set("filename", Texts.abbreviated(fileName, 255), "UTF-8");
        }
        return "Content-Disposition: " + new ContentDisposition(disposition, parameters) + "\r\n";
    }
}
