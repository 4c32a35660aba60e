package org.mailfathom.mail.answering;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.mailfathom.mail.AttachmentId;
import org.mailfathom.mail.mailbox.Email;
import org.mailfathom.mail.mime.HeaderAddress;
import org.mailfathom.mail.mime.ParsedHeaders;
import org.mailfathom.mail.mime.ParsedMail;
import org.mailfathom.platform.core.Texts;
import org.mailfathom.platform.documents.ExtractedText;
import org.mailfathom.platform.models.SecretMasker;
import org.mailfathom.platform.search.QueryHighlighter;

/**
 * One email as the model is shown it: cut to what bears on the question, and with its secrets masked.
 *
 * @param originals the unmasked text of each part that was shown. A quote must be in one of these
 */
record EmailPromptExcerpt(Email email, String subject, Shown shown, List<Original> originals) {
    private static final int MAX_TEXT_LENGTH = 2_400;
    private static final int MAX_FILE_LENGTH = 1_600;
    private static final int MAX_FILES = 2;

    /** Masking takes time, so a text is first cut down to this many times what will be shown. */
    private static final int MARGIN = 4;

    private static final int MIN_QUOTE_LENGTH = 4;
    private static final int MAX_QUOTE_LENGTH = 600;
    private static final CharMatcher ENDS = CharMatcher.whitespace().or(CharMatcher.anyOf("…\"“”"));

    record Shown(
            String storedEmailId,
            String from,
            String to,
            Instant date,
            String subject,
            String text,
            List<File> attachments) {}

    record File(String fileName, String text) {}

    record Original(String text, @Nullable AttachmentId attachment) {}

    /** Each text has its usual length, divided by {@code divisor}. */
    static EmailPromptExcerpt of(
            Email email,
            ParsedMail mail,
            SortedMap<Integer, ExtractedText> files,
            QueryHighlighter highlighter,
            int divisor) {
        ParsedHeaders parsedHeaders = mail.envelope();
        List<Original> originals = new ArrayList<>(
                List.of(new Original(mail.body().text(), null), new Original(parsedHeaders.subject(), null)));
        List<File> shown = new ArrayList<>();
        files.entrySet().stream()
                .filter(file -> !file.getValue().text().isEmpty())
                .sorted(Comparator.comparing(
                        file -> !highlighter.occursIn(file.getValue().text())))
                .limit(MAX_FILES)
                .forEach(file -> {
                    String name = mail.file(file.getKey()).fileName();
                    shown.add(new File(
                            SecretMasker.mask(name),
                            excerpt(name, file.getValue().text(), MAX_FILE_LENGTH / divisor, highlighter)));
                    originals.add(new Original(file.getValue().text(), new AttachmentId(email.id(), file.getKey())));
                });
        return new EmailPromptExcerpt(
                email,
                parsedHeaders.subject(),
                new Shown(
                        email.id().value(),
                        people(parsedHeaders.authors()),
                        people(parsedHeaders.to()),
                        email.receivedAt(),
                        SecretMasker.mask(parsedHeaders.subject()),
                        excerpt(parsedHeaders.subject(), mail.body().text(), MAX_TEXT_LENGTH / divisor, highlighter),
                        shown),
                originals);
    }

    /** The quote as the mail itself spells it, if it is there. Models change case, spaces and quotation marks, and that is forgiven. */
    Optional<EmailCitation> cite(String quote) {
        String wanted = ENDS.trimFrom(quote);
        if (wanted.length() > MAX_QUOTE_LENGTH
                || wanted.codePoints().filter(Character::isLetterOrDigit).count() < MIN_QUOTE_LENGTH) {
            return Optional.empty();
        }
        Pattern pattern = Pattern.compile(
                Splitter.on(CharMatcher.whitespace())
                        .omitEmptyStrings()
                        .splitToStream(wanted)
                        .map(word -> Pattern.quote(word)
                                .replaceAll("['’]", "\\\\E['’]\\\\Q")
                                .replaceAll("[\"“”]", "\\\\E[\"“”]\\\\Q"))
                        // Only whole words and numbers match: 42 is not in 420.
                        .collect(joining(
                                "[\\s\\p{Z}>]++",
                                "(?<![\\p{IsLatin}\\d])(?!(?<=\\d[.,])\\d)",
                                "(?![\\p{IsLatin}\\d]|(?<=\\d)[.,]\\d)")),
                Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE);
        return originals.stream()
                .flatMap(original -> pattern.matcher(original.text())
                        .results()
                        .limit(1)
                        .map(found -> new EmailCitation(
                                email.id(), Texts.abbreviated(subject, 200), found.group(), original.attachment())))
                .findFirst();
    }

    /** The heading is masked with the text, since it may be all that calls a number a code. The last cut comes after the masking. */
    private static String excerpt(String heading, String text, int characters, QueryHighlighter highlighter) {
        String masked = SecretMasker.mask(
                heading + "\n" + highlighter.excerpt(SecretMasker.withoutKeyBlocks(text), MARGIN * characters));
        return highlighter.excerpt(masked.substring(masked.indexOf('\n') + 1), characters);
    }

    private static String people(List<HeaderAddress> addresses) {
        return addresses.stream()
                .limit(5)
                .map(one -> SecretMasker.mask(requireNonNullElse(one.displayName(), "")) + " <" + one.address() + ">")
                .collect(joining(", "))
                .strip();
    }
}
