package org.mailfathom.mail.mime;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Parses a bounce or complaint in one pass, for its fields and for the headers of the mail that it returns. */
final class DeliveryReportParser {
    private static final Pattern DAEMON = Pattern.compile("(?i)(?:mailer-daemon|postmaster)(?:@.*)?");

    private static final Pattern BLANK_LINE = Pattern.compile("\\n[ \\t\\r]*+\\n");
    private static final Pattern ESCAPE = Pattern.compile("\\\\x\\{(\\p{XDigit}{2,5})}");
    private static final int MAX_DEPTH = 2;
    private static final int MAX_PARTS = 20;
    private static final int MAX_RECIPIENTS = 200;
    private static final int MAX_PART_BYTES = 256 << 10;

    private final List<String> returnedIds = new ArrayList<>();
    private final List<String> mentionedIds = new ArrayList<>();
    private final List<DeliveryReport.Failure> failures = new ArrayList<>();
    private String listUnsubscribe = "";
    private @Nullable String complainant;
    private int parts;
    private BounceText text = new BounceText("");
    private boolean hasText;
    private boolean hasFields;

    /** Some servers wrap their report in another multipart. */
    static boolean mayBeReport(MimeHeaders headers, ParsedHeaders parsedHeaders) {
        return MimePartInfo.declaredType(ParameterizedHeader.parse(headers.first("content-type")))
                        .equals("multipart/report")
                || (parsedHeaders.from() instanceof HeaderAddress from
                        && DAEMON.matcher(from.address()).matches());
    }

    DeliveryReport read(InputStream raw) throws IOException {
        MimeEntity mail = MimeEntity.mail(raw, DeliveryReportParser::ignore);
        walk(mail, 0);
        ParsedHeaders parsedHeaders = MailHeaderParser.read(mail.headers(), "");
        // A postmaster who merely replies returns no headers.
        if (!hasFields
                && (!returnedIds.isEmpty()
                        || !mail.headers().first("x-failed-recipients").isEmpty())) {
            failures.addAll(text.failures(parsedHeaders.subject()));
        }
        Optional.ofNullable(parsedHeaders.inReplyTo()).ifPresent(mentionedIds::add);
        return new DeliveryReport(
                Stream.concat(returnedIds.stream(), mentionedIds.stream())
                        .distinct()
                        .toList(),
                listUnsubscribe,
                List.copyOf(failures),
                complainant);
    }

    private void walk(MimeEntity entity, int depth) throws IOException {
        MimePartInfo part = MimePartInfo.of(entity.headers(), "text/plain", "");
        if (part.mediaType().startsWith("multipart/") && depth <= MAX_DEPTH) {
            var multipart = new MultipartSplitter(
                    entity.body(), part.contentType().raw("boundary"), DeliveryReportParser::ignore);
            while (++parts <= MAX_PARTS && multipart.next() instanceof InputStream next) {
                walk(MimeEntity.part(next, DeliveryReportParser::ignore), depth + 1);
            }
        } else if (part.isMail() || part.mediaType().endsWith("-headers")) {
            MimeHeaders returned = headersOf(decodedBody(entity));
            Optional.ofNullable(MailHeaderParser.read(returned, "").messageId()).ifPresent(returnedIds::add);
            listUnsubscribe = MailParser.headerText(returned.first("list-unsubscribe"));
        } else if (part.isReport()) {
            hasFields = true;
            String fields = new String(decodedBody(entity).readNBytes(MAX_PART_BYTES), ISO_8859_1);
            for (String block : Iterables.limit(
                    Splitter.on(BLANK_LINE).trimResults().omitEmptyStrings().split(fields), MAX_RECIPIENTS)) {
                readFields(headersOf(new ByteArrayInputStream((block + "\n\n").getBytes(ISO_8859_1))));
            }
        } else if (part.mediaType().startsWith("text/")) {
            byte[] bytes = decodedBody(entity).readNBytes(MAX_PART_BYTES);
            readText(new BounceText(BodyText.of(TextParts.of(part, bytes), DeliveryReportParser::ignore)
                    .text()));
        }
    }

    /** The first text is the notice. Any may hold the returned mail. */
    private void readText(BounceText next) {
        if (!hasText) {
            text = next;
            hasText = true;
        }
        next.messageId().ifPresent(returnedIds::add);
        listUnsubscribe = next.listUnsubscribe().orElse(listUnsubscribe);
    }

    private void readFields(MimeHeaders fields) {
        fields.all("x-original-message-id").forEach(id -> mentionedIds.add(bareValue(id)));
        if (word(fields, "feedback-type").matches("abuse|fraud")) {
            complainant = bareValue(fields.first("original-rcpt-to"));
        } else if (word(fields, "action").equals("failed")) {
            List<String> addresses = Stream.of("original-recipient", "final-recipient")
                    .map(fields::first)
                    .map(DeliveryReportParser::bareValue)
                    .filter(address -> !address.isEmpty())
                    .toList();
            String diagnostic = fields.first("diagnostic-code");
            Optional<EnhancedStatusCode> stated = EnhancedStatusCode.findIn(fields.first("status"));
            // Exim always states 5.0.0. The real code is in the diagnostic, or in the notice if Exim itself failed.
            String explanation = diagnostic.isEmpty()
                            && stated.map(EnhancedStatusCode::isVague).orElse(true)
                    ? addresses.stream().map(text::about).collect(joining("\n"))
                    : diagnostic;
            EnhancedStatusCode status = stated.filter(code -> !code.isVague())
                    .or(() -> EnhancedStatusCode.findIn(explanation))
                    .or(() -> stated)
                    .orElse(EnhancedStatusCode.FAILED);
            if (!addresses.isEmpty()) {
                failures.add(new DeliveryReport.Failure(addresses, status, status.isHardBounce(explanation)));
            }
        }
    }

    private static String word(MimeHeaders fields, String name) {
        return ParameterizedHeader.parse(fields.first(name)).value();
    }

    /** Without a type such as "rfc822;", and without brackets. An international address may be raw or escaped (RFC 6533 §3). */
    private static String bareValue(String field) {
        String value = CharMatcher.anyOf("<> \t")
                .trimFrom(HeaderSyntax.withoutComments(field.substring(field.indexOf(';') + 1)));
        return ESCAPE.matcher(EncodedWordDecoder.decodeRaw(value, ""))
                .replaceAll(
                        escape -> Matcher.quoteReplacement(Character.toString(Integer.parseInt(escape.group(1), 16))));
    }

    private static InputStream decodedBody(MimeEntity entity) {
        return TransferEncoding.decode(entity, DeliveryReportParser::ignore);
    }

    private static MimeHeaders headersOf(InputStream raw) throws IOException {
        return MimeEntity.part(raw, DeliveryReportParser::ignore).headers();
    }

    /** {@link MailParser} has reported the mail's limitations already. */
    private static void ignore(ParseLimitation unused) {}
}
