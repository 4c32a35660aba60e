package org.mailfathom.mail.answering;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import org.mailfathom.mail.mailbox.Email;
import org.mailfathom.mail.mailbox.EmailContentStore;
import org.mailfathom.mail.mailbox.VisibleEmail;
import org.mailfathom.mail.mime.ParsedMail;
import org.mailfathom.mail.reading.AttachmentTextStore;
import org.mailfathom.mail.search.EmailRetriever;
import org.mailfathom.platform.core.Json;
import org.mailfathom.platform.core.ResultBudget;
import org.mailfathom.platform.database.Database;
import org.mailfathom.platform.documents.ExtractedText;

/**
 * The emails that fit into one prompt, the best first.
 *
 * @param reduced the model's context has shortened one of them, or kept one out
 */
record PromptExcerpts(List<EmailPromptExcerpt> list, boolean reduced) {
    private static final int MAX_CHARACTERS = 20_000;
    private static final int MAX_DIVISOR = 8;

    /** An email is shortened until it leaves room for this many of its size. */
    private static final int MIN_EMAILS = 4;

    /** {@code bytes} is what the model's context has room for. */
    static PromptExcerpts of(
            Database database,
            EmailContentStore contents,
            AttachmentTextStore texts,
            EmailRetriever.Retrieved found,
            int bytes) {
        var budget = new ResultBudget(MAX_CHARACTERS);
        List<EmailPromptExcerpt> list = new ArrayList<>();
        boolean reduced = false;
        int left = bytes;
        for (VisibleEmail visible : found.emails()) {
            Email email = visible.email();
            ParsedMail mail = database.call(transaction -> contents.parsed(transaction, email));
            SortedMap<Integer, ExtractedText> files =
                    database.call(transaction -> texts.stored(transaction, email.key(), ExtractedText.MAX_LENGTH));
            EmailPromptExcerpt excerpt = EmailPromptExcerpt.of(email, mail, files, found.highlighter(), 1);
            int share = Math.min(left, bytes / MIN_EMAILS);
            for (int divisor = 2; divisor <= MAX_DIVISOR && bytesOf(excerpt) > share; divisor *= 2) {
                EmailPromptExcerpt shorter = EmailPromptExcerpt.of(email, mail, files, found.highlighter(), divisor);
                reduced |= bytesOf(shorter) < bytesOf(excerpt);
                excerpt = shorter;
            }
            if (bytesOf(excerpt) > left) {
                reduced = true;
            } else if (budget.trySpend(excerpt.shown())) {
                left -= bytesOf(excerpt);
                list.add(excerpt);
            }
        }
        return new PromptExcerpts(List.copyOf(list), reduced);
    }

    private static int bytesOf(EmailPromptExcerpt excerpt) {
        return Json.of(excerpt.shown()).getBytes(UTF_8).length + 1;
    }
}
