package org.mailfathom.mail.mime;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Iterables;
import java.io.IOException;
import java.io.InputStream;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.mailfathom.platform.core.Json;
import org.mailfathom.platform.core.UntrustedTextCleaner;
import org.mailfathom.platform.documents.MediaTypes;

/** Extracts the text of an attached text file or mail. If the text is incomplete, a last line in brackets says why. */
public final class AttachmentTextExtractor {
    /** Takes each file that a mail holds. */
    public interface FileReceiver {
        void receive(String fileName, String contentType, InputStream content) throws IOException;
    }

    private AttachmentTextExtractor() {}

    /** The type may have a charset. */
    public static String ofText(String contentType, InputStream content) throws IOException {
        var declared = ParameterizedHeader.parse(contentType);
        Set<ParseLimitation> limitations = EnumSet.noneOf(ParseLimitation.class);
        byte[] bytes = content.readNBytes(MimeParserLimits.MAX_TEXT_PART_BYTES);
        if (content.read() >= 0) {
            limitations.add(ParseLimitation.TEXT_TOO_LONG);
        }
        TextParts text = switch (declared.value()) {
            case "text/html", "text/enriched", "text/richtext" ->
                TextParts.of(new MimePartInfo(declared.value(), declared, "", true), bytes);
            // A text file that holds markup is meant to be read as it is.
            default -> new TextParts.Plain(CharsetDecoding.decodeFile(bytes, declared.token("charset")));
        };
        return withLimitations(BodyText.of(text, limitations::add).text(), List.copyOf(limitations));
    }

    public static String ofMail(InputStream content, FileReceiver files) throws IOException {
        return mailText(MailParser.parse(content, files));
    }

    /** A winmail.dat by itself, with the Outlook items in it. Empty if it is damaged or too large. */
    public static Optional<String> ofTnef(InputStream content, FileReceiver files) throws IOException {
        var ahead = new StreamLookahead(content, MimeParserLimits.MAX_TNEF_BYTES);
        TnefContent tnef = ahead.isWhole() ? TnefContent.open(ahead.bytes()) : null;
        if (tnef == null) {
            return Optional.empty();
        }
        for (TnefContent.File file : Iterables.concat(tnef.files(), tnef.items())) {
            files.receive(
                    file.name(), MediaTypes.ofName(file.name()), file.content().openStream());
        }
        String body = "";
        if (tnef.body() instanceof TnefContent.File file) {
            byte[] bytes = file.content()
                    .slice(0, MimeParserLimits.MAX_TEXT_PART_BYTES)
                    .read();
            body = BodyText.of(TextParts.of(MimePartInfo.file(file.name()), bytes), unused -> {})
                    .text();
        }
        return Optional.of((headerLine("Subject", UntrustedTextCleaner.line(tnef.subject())) + "\n" + body).strip());
    }

    private static String mailText(ParsedMail mail) {
        ParsedHeaders parsedHeaders = mail.envelope();
        String headers = headerLine("From", formatAddresses(Stream.ofNullable(parsedHeaders.from())))
                + headerLine("To", formatAddresses(parsedHeaders.to().stream()))
                + headerLine("Cc", formatAddresses(parsedHeaders.cc().stream()))
                + headerLine("Bcc", formatAddresses(parsedHeaders.bcc().stream()))
                + headerLine("Date", Objects.toString(parsedHeaders.sentAt(), ""))
                + headerLine("Subject", parsedHeaders.subject())
                + headerLine(
                        "Attachments",
                        mail.attachments().stream().map(Attachment::fileName).collect(joining(", ")));
        String events = mail.invitations().stream()
                .map(event -> headerLine("Invitation", Json.of(event)))
                .collect(joining());
        return withLimitations((headers + events + "\n" + mail.body().text()).strip(), mail.limitations());
    }

    private static String formatAddresses(Stream<HeaderAddress> addresses) {
        return addresses
                .map(a -> a.displayName() == null ? a.address() : a.displayName() + " <" + a.address() + ">")
                .collect(joining(", "));
    }

    private static String headerLine(String name, String value) {
        return value.isEmpty() ? "" : name + ": " + value + "\n";
    }

    private static String withLimitations(String text, List<ParseLimitation> limitations) {
        return limitations.isEmpty()
                ? text
                : text + limitations.stream().map(ParseLimitation::explanation).collect(joining(" ", "\n\n[", "]"));
    }
}
