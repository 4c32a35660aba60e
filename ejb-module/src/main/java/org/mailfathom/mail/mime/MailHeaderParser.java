package org.mailfathom.mail.mime;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.mailfathom.platform.core.UntrustedTextCleaner;

/** Reads the {@link ParsedHeaders} from the headers of a mail. */
final class MailHeaderParser {
    private static final int MAX_ENCODED_SUBJECT_LENGTH = 32 * 1024;
    private static final Pattern BRACKETED = Pattern.compile("<([^<>]++)>");
    private static final Set<String> BULK = Set.of("bulk", "junk");
    private static final List<String> LIST_HEADERS = List.of("list-id", "list-unsubscribe", "list-post");
    private static final List<String> MACHINE_HEADERS = List.of("x-autoreply", "x-autorespond", "x-failed-recipients");

    /** The subject prefixes of out-of-office replies. Some servers mark those with no header. */
    private static final Pattern OUT_OF_OFFICE_SUBJECT = Pattern.compile(
            "(?iu)(?:auto(?:matic)?[- ]?(?:reply|response)|auto|out of (?:the )?office(?: auto-?reply)?|automatische antwort"
                    + "|abwesenheitsnotiz|réponse automatique|respuesta automática|resposta automática|risposta automatica"
                    + "|automatisch antwoord|autosvar|automatiskt svar|автоматический ответ|自动回复|自动答复|自動応答)\\h?[:：]");

    private static final ScreenedPattern MACHINE_SENDER = new ScreenedPattern(Pattern.compile(
            "(?i)(?:^|[-_.+])(?:no[-_.]?reply|do[-_.]?not[-_.]?reply|mailer-daemon)(?:[-_.+][^@]*+)?(?:@|$)"));

    private MailHeaderParser() {}

    /** {@code charset} is used for headers with raw 8-bit bytes. */
    static ParsedHeaders read(MimeHeaders headers, String charset) {
        List<HeaderAddress> authors = addresses(headers, "from", charset);
        HeaderAddress from = authors.isEmpty() ? null : authors.getFirst();
        return new ParsedHeaders(
                subject(headers, charset),
                from,
                addresses(headers, "reply-to", charset),
                addresses(headers, "to", charset),
                addresses(headers, "cc", charset),
                addresses(headers, "bcc", charset),
                MailDateParser.parse(headers.first("date")),
                firstId(headers.first("message-id")),
                firstId(headers.first("in-reply-to")),
                references(headers),
                listId(headers.first("list-id")),
                isAutomatic(headers, from),
                ThreadIndex.parse(headers.first("thread-index")));
    }

    static String subject(MimeHeaders headers, String charset) {
        String raw = UntrustedTextCleaner.cut(headers.first("subject"), MAX_ENCODED_SUBJECT_LENGTH);
        return UntrustedTextCleaner.line(EncodedWordDecoder.decode(raw, charset), MimeParserLimits.MAX_SUBJECT_LENGTH);
    }

    private static List<HeaderAddress> addresses(MimeHeaders headers, String name, String charset) {
        List<String> values = headers.all(name);
        return values.isEmpty() ? List.of() : new AddressListParser(values, charset).addresses();
    }

    private static @Nullable String firstId(String header) {
        // Old clients write: Message from Ann <ann@example.org> of "Monday" <id@example.org>
        List<String> ids = ids(header);
        if (ids.isEmpty()) {
            return null;
        }
        return header.regionMatches(true, 0, "Message from ", 0, 13) ? ids.getLast() : ids.getFirst();
    }

    private static List<String> ids(String header) {
        if (header.isEmpty()) {
            return List.of();
        }
        var ids = new LinkedHashSet<String>();
        String text = HeaderSyntax.withoutComments(header).strip();
        Matcher bracketed = BRACKETED.matcher(text.contains("<") ? text : header);
        while (bracketed.find()) {
            ids.add(id(bracketed.group(1)));
        }
        if (ids.isEmpty()) {
            List<String> words = HeaderSyntax.split(text.replace('\t', ' '), ' ');
            words.stream()
                    .filter(word -> words.size() == 1 || word.contains("@"))
                    .forEach(word -> ids.add(id(word.replace("<", "").replace(">", ""))));
        }
        ids.remove("");
        return List.copyOf(ids);
    }

    /** Without spaces, which come from folding in the middle of an id. */
    private static String id(String raw) {
        return UntrustedTextCleaner.cut(
                UntrustedTextCleaner.line(EncodedWordDecoder.decodeRaw(raw, "")).replace(" ", ""),
                MimeParserLimits.MAX_MESSAGE_ID_LENGTH);
    }

    /**
     * Keeps the first id, which names the thread, and the last ones, which are the nearest ancestors (RFC 5537 §3.4.4).
     */
    private static List<String> references(MimeHeaders headers) {
        var ids = new ArrayList<>(ids(String.join(" ", headers.all("references"))));
        if (ids.size() > MimeParserLimits.MAX_RECENT_REFERENCES + 1) {
            ids.subList(1, ids.size() - MimeParserLimits.MAX_RECENT_REFERENCES).clear();
        }
        return List.copyOf(ids);
    }

    private static @Nullable String listId(String header) {
        int open = header.lastIndexOf('<');
        int close = header.indexOf('>', open + 1);
        String id = id(header.substring(open + 1, close < 0 ? header.length() : close));
        return id.isEmpty()
                ? null
                : UntrustedTextCleaner.cut(id.toLowerCase(Locale.ROOT), MimeParserLimits.MAX_LIST_ID_LENGTH);
    }

    private static boolean isAutomatic(MimeHeaders headers, @Nullable HeaderAddress from) {
        return isListMail(headers) || isMarkedAsMachineWritten(headers, from);
    }

    /** True for an out-of-office reply, a bounce, a receipt or a notification. False for a person's post to a list. */
    static boolean isMachineWritten(MimeHeaders headers, ParsedHeaders parsedHeaders) {

        return isMarkedAsMachineWritten(headers, parsedHeaders.from())
                || (parsedHeaders.namesParent()
                        && OUT_OF_OFFICE_SUBJECT
                                .matcher(parsedHeaders.subject())
                                .lookingAt());
    }

    /** RFC 2369 and RFC 2919. */
    private static boolean isListMail(MimeHeaders headers) {
        return headers.first("precedence").equalsIgnoreCase("list") || headers.hasAny(LIST_HEADERS);
    }

    /** RFC 3834 §2 and §5, and what autoresponders write instead. */
    private static boolean isMarkedAsMachineWritten(MimeHeaders headers, @Nullable HeaderAddress from) {
        String precedence = headers.first("precedence").toLowerCase(Locale.ROOT);
        return isSubmittedByMachine(headers)
                || precedence.equals("auto_reply")
                || (BULK.contains(precedence) && !isListMail(headers))
                || headers.hasAny(MACHINE_HEADERS)
                || headers.first("return-path").equals("<>")
                || headers.first("content-type").regionMatches(true, 0, "multipart/report", 0, 16)
                || (from != null && MACHINE_SENDER.isFoundIn(from.address()));
    }

    static boolean isSubmittedByMachine(MimeHeaders headers) {
        String submitted =
                ParameterizedHeader.parse(headers.first("auto-submitted")).value();
        return !submitted.isEmpty() && !submitted.equals("no");
    }
}
