package org.mailfathom.mail.reading;

import com.google.common.collect.FluentIterable;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.mailfathom.mail.ThreadId;
import org.mailfathom.mail.config.AccountSettings;
import org.mailfathom.mail.config.MailSettings;
import org.mailfathom.mail.mailbox.Email;
import org.mailfathom.mail.mailbox.EmailContentStore;
import org.mailfathom.mail.mailbox.VisibleEmail;
import org.mailfathom.mail.mime.HeaderAddress;
import org.mailfathom.mail.mime.MailBody;
import org.mailfathom.mail.mime.ParsedMail;
import org.mailfathom.mail.mime.QuotedHistory;
import org.mailfathom.platform.config.Settings;
import org.mailfathom.platform.core.Texts;
import org.mailfathom.platform.database.Transaction;

/**
 * Unfolds what a reader has not had of a mail's quoted history. They have had the thread's earlier mail that tools may
 * see. A thread lies within one account, so whoever may read the mail gets the same, and hidden mail makes no difference.
 * It remembers the order of threads, so make one for each call.
 */
public final class HistoryUnfolder {
    private static final int MAX_COMPARED_MAILS = 50;
    private static final int MAX_COMPARED_CHARACTERS = 4_000_000;

    /** The parent alone is enough as a rule, so mails are fetched a few at a time. */
    private static final int MAILS_AT_ONCE = 8;

    private final EmailContentStore contents;
    private final Settings settings;
    private final Map<ThreadId, List<ThreadOrder.Member>> threads = new HashMap<>();

    public HistoryUnfolder(EmailContentStore contents, Settings settings) {
        this.contents = contents;
        this.settings = settings;
    }

    /** The mail's body as it is shown by default. */
    public MailBody bodyOf(Transaction transaction, Email email, ParsedMail mail) {
        if (!mail.body().hasFoldedHistory()) {
            return mail.body();
        }
        Set<String> trusted = MailSettings.of(settings)
                .findAccount(email.accountId())
                .map(AccountSettings::ownAddresses)
                .orElse(Set.of());
        var history = new QuotedHistory(mail.body());
        Iterator<Email> earlier = visibleBefore(transaction, email);
        long characters = 0;
        while (characters < MAX_COMPARED_CHARACTERS && history.hasNewWords() && earlier.hasNext()) {
            ParsedMail other = contents.parsed(transaction, earlier.next());
            history.compareWith(other.body().text());
            characters += other.body().text().length();
            if (other.envelope().from() instanceof HeaderAddress from
                    && trusted.contains(Texts.addressKey(from.address()))) {
                trusted = Set.of();
            }
        }
        return history.unfolded(trusted, mail.envelope().from());
    }

    /** The parent comes first, and then the nearest. Another copy of the mail itself does not count. */
    private Iterator<Email> visibleBefore(Transaction transaction, Email email) {
        List<ThreadOrder.Member> thread =
                threads.computeIfAbsent(email.threadId(), id -> ThreadOrder.of(transaction, id));
        int place = Iterables.indexOf(thread, member -> member.key() == email.key());
        if (place < 0) {
            return Collections.emptyIterator();
        }
        ThreadOrder.Member own = thread.get(place);
        List<Long> keys = thread.subList(0, place).reversed().stream()
                .filter(member -> own.messageId() == null || !own.messageId().equals(member.messageId()))
                .sorted(Comparator.comparing(
                        member -> own.parentId() == null || !own.parentId().equals(member.messageId())))
                .map(ThreadOrder.Member::key)
                .toList();
        return FluentIterable.from(Lists.partition(keys, MAILS_AT_ONCE))
                .transformAndConcat(some -> {
                    Map<Long, VisibleEmail> visible = VisibleEmail.among(transaction, some, List.of(email.accountId()));
                    return some.stream()
                            .map(visible::get)
                            .filter(Objects::nonNull)
                            .map(VisibleEmail::email)
                            .toList();
                })
                .limit(MAX_COMPARED_MAILS)
                .iterator();
    }
}
