package org.mailfathom.mail.search;

import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.function.IntPredicate;
import org.mailfathom.mail.AttachmentId;
import org.mailfathom.mail.mailbox.EmailSummary;
import org.mailfathom.mail.mime.ParsedMail;
import org.mailfathom.platform.documents.ExtractedText;
import org.mailfathom.platform.search.QueryHighlighter;
import org.mailfathom.platform.search.SnippetExtractor;

/**
 * An email that a search found, and why.
 *
 * @param snippets one from a file starts with that file's name
 * @param matchedAttachments the files whose text has some of the words
 */
public record EmailMatch(EmailSummary summary, List<String> snippets, List<EmailSummary.File> matchedAttachments) {
    private static final int MAX_FILES = 3;

    static EmailMatch of(
            EmailSummary summary,
            ParsedMail mail,
            SortedMap<Integer, ExtractedText> files,
            QueryHighlighter highlighter) {
        IntPredicate isQuoted =
                offset -> mail.body().folded().stream().anyMatch(span -> span.start() <= offset && offset < span.end());
        List<String> snippets = new ArrayList<>(SnippetExtractor.of(mail.body().text(), isQuoted, highlighter));
        List<EmailSummary.File> matched = new ArrayList<>();
        files.forEach((index, file) -> {
            if (matched.size() < MAX_FILES) {
                SnippetExtractor.best(file.text(), highlighter).ifPresent(snippet -> {
                    String name = mail.file(index).fileName();
                    matched.add(new EmailSummary.File(new AttachmentId(summary.storedEmailId(), index), name));
                    snippets.add(name + ": " + snippet);
                });
            }
        });
        return new EmailMatch(summary, snippets, matched);
    }
}
