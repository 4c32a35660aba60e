package org.mailfathom.mail.reading;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.IntFunction;
import org.mailfathom.mail.mailbox.EmailSummary;
import org.mailfathom.mail.mime.HeaderAddress;
import org.mailfathom.mail.mime.ParseLimitation;
import org.mailfathom.mail.mime.ParsedHeaders;
import org.mailfathom.mail.mime.ParsedMail;
import org.mailfathom.platform.core.ResultBudget;
import org.mailfathom.platform.documents.ExtractedText;
import org.mailfathom.platform.documents.ExtractionStatus;

/**
 * Splits one email's content over several results. Each long part has its own offset in the {@link Position}, so the
 * first result shows the start of every part, and the pieces of a part join to exactly the whole.
 *
 * @param html empty unless it was asked for
 * @param files the attachments, and then the inline images
 * @param attachmentText by the index of a file, and absent unless it was asked for
 */
record EmailContentPager(
        EmailSummary summary,
        ParsedMail mail,
        SenderVerification verification,
        boolean withQuotedText,
        String html,
        List<EmailContent.File> files,
        Optional<IntFunction<ExtractedText>> attachmentText) {

    /** How much of each part has been shown. {@code file} counts the attachments whose text is all shown. */
    record Position(int replyTo, int to, int cc, int bcc, int listed, int text, int html, int file, int fileText) {
        static final Position START = new Position(0, 0, 0, 0, 0, 0, 0, 0, 0);
    }

    /** With no {@code rest}, the email is at its end. */
    record Piece(EmailContent content, Optional<Position> rest) {}

    /** An email that does not fit whole is not started with fewer characters than this. */
    private static final int MIN_PIECE_CHARACTERS = 2_000;

    /** For the names and brackets of the parts. */
    private static final int JSON_OVERHEAD = 200;

    /** Empty if not even the headers fit. They always fit into a whole result. */
    Optional<Piece> cut(Position from, int characters) {
        boolean first = from.equals(Position.START);
        ParsedHeaders parsedHeaders = mail.envelope();
        var budget = new ResultBudget(characters - JSON_OVERHEAD);
        if (!budget.trySpend(content(first, List.of(), List.of(), List.of(), List.of(), "", "", List.of(), true))) {
            return Optional.empty();
        }
        int spare = budget.remaining();
        List<HeaderAddress> moreTo = parsedHeaders
                .to()
                .subList(summary.toAddresses().size(), parsedHeaders.to().size());
        List<String> replyTo = takeWithinShare(budget, addresses(parsedHeaders.replyTo()), from.replyTo());
        List<String> to = takeWithinShare(budget, addresses(moreTo), from.to());
        List<String> cc = takeWithinShare(budget, addresses(parsedHeaders.cc()), from.cc());
        List<String> bcc = takeWithinShare(budget, addresses(parsedHeaders.bcc()), from.bcc());
        Map<Integer, EmailContent.File> shown = new TreeMap<>();
        takeWithinShare(budget, files, from.listed())
                .forEach(file -> shown.put(file.attachmentId().index(), file));
        int listed = from.listed() + shown.size();

        String wholeText = withQuotedText ? mail.body().text() : mail.body().ownText();
        String text = budget.take(wholeText, from.text());
        String markup = budget.take(html, from.html());

        int file = attachmentText.isPresent() ? from.file() : files.size();
        int fileText = from.fileText();
        while (file < files.size() && budget.trySpend(files.get(file).withText("", ExtractionStatus.TOO_COMPLEX))) {
            int index = files.get(file).attachmentId().index();
            ExtractedText whole = attachmentText.orElseThrow().apply(index);
            String piece = budget.take(whole.text(), fileText);
            shown.put(index, files.get(file).withText(piece, whole.legibility()));
            fileText += piece.length();
            if (fileText < whole.text().length()) {
                break;
            }
            file++;
            fileText = 0;
        }

        var reached = new Position(
                from.replyTo() + replyTo.size(),
                from.to() + to.size(),
                from.cc() + cc.size(),
                from.bcc() + bcc.size(),
                listed,
                from.text() + text.length(),
                from.html() + markup.length(),
                file,
                fileText);
        var end = new Position(
                parsedHeaders.replyTo().size(),
                moreTo.size(),
                parsedHeaders.cc().size(),
                parsedHeaders.bcc().size(),
                files.size(),
                wholeText.length(),
                html.length(),
                files.size(),
                0);
        boolean truncated = !reached.equals(end);
        if (truncated && spare < MIN_PIECE_CHARACTERS) {
            return Optional.empty();
        }
        return Optional.of(new Piece(
                content(first, replyTo, to, cc, bcc, text, markup, List.copyOf(shown.values()), truncated),
                truncated ? Optional.of(reached) : Optional.empty()));
    }

    /** A list gets a third of the budget, so that thousands of recipients cannot push the text out. */
    private static <T> List<T> takeWithinShare(ResultBudget budget, List<T> items, int from) {
        int allowed = budget.remaining() / 3;
        List<T> taken = new ResultBudget(allowed).take(items.subList(Math.min(from, items.size()), items.size()));
        taken.forEach(item -> budget.spend(requireNonNull(item)));
        return taken;
    }

    private static boolean isInline(EmailContent.File file) {
        return file.attachmentId().index() >= ParsedMail.FIRST_INLINE_IMAGE;
    }

    private static List<String> addresses(List<HeaderAddress> addresses) {
        return Lists.transform(addresses, HeaderAddress::address);
    }

    private EmailContent content(
            boolean first,
            List<String> replyTo,
            List<String> to,
            List<String> cc,
            List<String> bcc,
            String text,
            String markup,
            List<EmailContent.File> shown,
            boolean truncated) {
        return new EmailContent(
                summary,
                Optional.ofNullable(mail.envelope().messageId())
                        .map(id -> "<" + id + ">")
                        .orElse(null),
                mail.envelope().sentAt(),
                replyTo,
                to,
                cc,
                bcc,
                verification,
                text,
                (!withQuotedText && !mail.body().folded().isEmpty()) ? true : null,
                mail.body().hiddenTextRemoved(),
                markup,
                first ? mail.invitation() : null,
                first ? mail.invitations() : List.of(),
                shown.stream().filter(file -> !isInline(file)).toList(),
                shown.stream().filter(EmailContentPager::isInline).toList(),
                mail.limitations().stream().map(ParseLimitation::explanation).toList(),
                truncated ? true : null);
    }
}
