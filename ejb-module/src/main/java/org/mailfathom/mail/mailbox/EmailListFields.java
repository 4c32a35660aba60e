package org.mailfathom.mail.mailbox;

import com.google.common.base.CharMatcher;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.mailfathom.mail.mime.Attachment;
import org.mailfathom.mail.mime.HeaderAddress;
import org.mailfathom.mail.mime.ParseLimitation;
import org.mailfathom.mail.mime.ParsedHeaders;
import org.mailfathom.mail.mime.ParsedMail;
import org.mailfathom.platform.core.ResultBudget;
import org.mailfathom.platform.core.Texts;

/** The fields that a list shows of an email. They are stored apart, so that a list never loads a body. */
record EmailListFields(
        String subject,
        @Nullable HeaderAddress from,
        List<String> toAddresses,
        int toCount,
        String preview,
        List<String> fileNames,
        int attachmentCount) {

    /** Limits recipients and attachments, since a summary must stay small whatever the mail holds. */
    private static final int MAX_LISTED = 10;

    private static final int PREVIEW_CHARACTERS = 140;

    static EmailListFields of(ParsedMail mail) {
        ParsedHeaders parsedHeaders = mail.envelope();
        String start = Texts.abbreviated(mail.body().ownText(), 10 * PREVIEW_CHARACTERS);
        String preview = mail.limitations().contains(ParseLimitation.ENCRYPTED) && start.isEmpty()
                ? ParseLimitation.ENCRYPTED.explanation()
                : CharMatcher.whitespace().trimAndCollapseFrom(enoughOf(start), ' ');
        return new EmailListFields(
                parsedHeaders.subject(),
                parsedHeaders.from(),
                few(parsedHeaders.to().stream().map(HeaderAddress::address)),
                parsedHeaders.to().size(),
                Texts.abbreviated(preview, PREVIEW_CHARACTERS),
                few(mail.attachments().stream().map(Attachment::fileName)),
                mail.attachments().size());
    }

    /** The start of a text that is longer than a preview even with no blanks, or all of it. */
    private static String enoughOf(String text) {
        int end = 0;
        for (int letters = 0; end < text.length() && letters <= PREVIEW_CHARACTERS; end++) {
            letters += CharMatcher.whitespace().matches(text.charAt(end)) ? 0 : 1;
        }
        return text.substring(0, end);
    }

    private static List<String> few(Stream<String> items) {
        return new ResultBudget(1_000).take(items.limit(MAX_LISTED).toList());
    }
}
