package org.mailfathom.mime;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.mailfathom.kernel.Texts;

/** One pass over a report, for its fields and for the headers of the mail that it returns. */
final class ReportReader {
    private static final Pattern DAEMON = Pattern.compile("(?i)(?:mailer-daemon|postmaster)(?:@.*)?");

    private static final Pattern BLANK_LINE = Pattern.compile("\\n[ \\t\\r]*+\\n");
    private static final int DEEPEST = 2;
    private static final int MOST_PARTS = 20;
    private static final int MOST_RECIPIENTS = 200;
    private static final int FIELD_BYTES = 256 << 10;

    private final List<String> returnedIds = new ArrayList<>();
    private final List<String> mentionedIds = new ArrayList<>();
    private final List<DeliveryReport.Failure> failures = new ArrayList<>();
    private String listUnsubscribe = "";
    private @Nullable String complainant;
    private int parts;

    /** Some servers wrap their report in another multipart. */
    static boolean mayBeReport(Headers headers, Envelope envelope) {
        return Part.of(headers, "text/plain", "").mediaType().equals("multipart/report")
                || (envelope.from() instanceof Address from
                        && DAEMON.matcher(from.address()).matches());
    }

    DeliveryReport read(InputStream raw) throws IOException {
        Entity mail = Entity.mail(raw, ReportReader::ignore);
        walk(mail, 0);
        Optional.ofNullable(Envelopes.read(mail.headers(), "").inReplyTo()).ifPresent(mentionedIds::add);
        return new DeliveryReport(
                Stream.concat(returnedIds.stream(), mentionedIds.stream())
                        .distinct()
                        .toList(),
                listUnsubscribe,
                List.copyOf(failures),
                complainant);
    }

    private void walk(Entity entity, int depth) throws IOException {
        Part part = Part.of(entity.headers(), "text/plain", "");
        if (part.mediaType().startsWith("multipart/") && depth <= DEEPEST) {
            var multipart = new Multipart(entity.body(), part.contentType().raw("boundary"), ReportReader::ignore);
            while (++parts <= MOST_PARTS && multipart.next() instanceof InputStream next) {
                walk(Entity.part(next, ReportReader::ignore), depth + 1);
            }
        } else if (part.isMail() || part.mediaType().endsWith("-headers")) {
            Headers returned = Entity.part(TransferEncoding.decode(entity, ReportReader::ignore), ReportReader::ignore)
                    .headers();
            Optional.ofNullable(Envelopes.read(returned, "").messageId()).ifPresent(returnedIds::add);
            listUnsubscribe = MailParser.headerText(returned.first("list-unsubscribe"));
        } else if (part.isReport()) {
            String text = new String(
                    TransferEncoding.decode(entity, ReportReader::ignore).readNBytes(FIELD_BYTES), ISO_8859_1);
            for (String block : Iterables.limit(
                    Splitter.on(BLANK_LINE).trimResults().omitEmptyStrings().split(text), MOST_RECIPIENTS)) {
                take(Entity.part(new ByteArrayInputStream((block + "\n\n").getBytes(ISO_8859_1)), ReportReader::ignore)
                        .headers());
            }
        }
    }

    private void take(Headers fields) {
        fields.all("x-original-message-id").forEach(id -> mentionedIds.add(bare(id)));
        if (word(fields, "feedback-type").matches("abuse|fraud")) {
            complainant = bare(fields.first("original-rcpt-to"));
        } else if (word(fields, "action").equals("failed")) {
            String said = fields.first("diagnostic-code");
            Optional<StatusCode> stated = StatusCode.in(fields.first("status"));
            // Exim states 5.0.0 for all, and leaves the real code in the other server's words.
            StatusCode status = stated.filter(code -> !code.isVague())
                    .or(() -> StatusCode.in(said))
                    .or(() -> stated)
                    .orElse(new StatusCode(5, 0, 0));
            failures.add(new DeliveryReport.Failure(
                    Stream.of("original-recipient", "final-recipient")
                            .map(fields::first)
                            .map(ReportReader::bare)
                            .filter(address -> !address.isEmpty())
                            .toList(),
                    status,
                    isHard(status, said)));
        }
    }

    /** Microsoft says 5.4.1 of an unknown recipient, and Postfix 5.4.4 of an unknown domain. */
    private static boolean isHard(StatusCode status, String said) {
        if (status.isVague()) {
            return status.kind() == 5 && (said.isEmpty() || StatusCode.saysNoSuchAddress(said));
        }
        return (status.isOfNoSuchAddress()
                        || status.toString().equals("5.4.4")
                        || (status.toString().equals("5.4.1") && said.contains("Recipient address rejected")))
                && !Texts.caseless(said).contains("sender");
    }

    private static String word(Headers fields, String name) {
        return ParameterizedValue.parse(fields.first(name)).value();
    }

    /** Without a type such as "rfc822;", and without brackets. */
    private static String bare(String field) {
        return CharMatcher.anyOf("<> \t")
                .trimFrom(HeaderSyntax.withoutComments(field.substring(field.indexOf(';') + 1)));
    }

    /** The mail's own parse has reported it. */
    private static void ignore(Limitation unused) {}
}
