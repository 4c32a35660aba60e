package org.mailfathom.mailbox;

import com.google.common.base.CharMatcher;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.mailfathom.kernel.Room;
import org.mailfathom.kernel.Texts;
import org.mailfathom.mime.Address;
import org.mailfathom.mime.Attachment;
import org.mailfathom.mime.Envelope;
import org.mailfathom.mime.Limitation;
import org.mailfathom.mime.ParsedMail;

/** The little of a parsed mail that a list shows, stored apart so that a list never opens a body. */
record Outline(
        String subject,
        @Nullable Address from,
        List<String> toAddresses,
        int toCount,
        String preview,
        List<String> fileNames,
        int attachmentCount) {

    /** Of recipients and of attachments: a summary has to stay small whatever the mail holds. */
    private static final int LISTED = 10;

    private static final int PREVIEW_CHARACTERS = 140;

    static Outline of(ParsedMail mail) {
        Envelope envelope = mail.envelope();
        String start = Texts.abbreviated(mail.body().ownText(), 10 * PREVIEW_CHARACTERS);
        String preview = mail.limitations().contains(Limitation.ENCRYPTED) && start.isEmpty()
                ? Limitation.ENCRYPTED.explanation()
                : CharMatcher.whitespace().trimAndCollapseFrom(start, ' ');
        return new Outline(
                envelope.subject(),
                envelope.from(),
                few(envelope.to().stream().map(Address::address)),
                envelope.to().size(),
                Texts.abbreviated(preview, PREVIEW_CHARACTERS),
                few(mail.attachments().stream().map(Attachment::fileName)),
                mail.attachments().size());
    }

    private static List<String> few(Stream<String> items) {
        return new Room(1_000).take(items.limit(LISTED).toList());
    }
}
