package org.mailfathom.mail.mailbox;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.mailfathom.mail.EmailId;
import org.mailfathom.mail.ThreadId;
import org.mailfathom.mail.mime.ParsedHeaders;
import org.mailfathom.platform.database.Transaction;

/**
 * Puts the emails of one batch into threads, by Message-ID, In-Reply-To and References, and by what {@link UnlinkedReplies} finds. Mails
 * come in any order, so every id that one of them names is linked to its thread, and threads merge when a later
 * mail names two.
 */
final class ThreadAssigner {

    /** A thread, which may since have been merged into another. */
    static final class MailThread {
        private final long key;
        private final ThreadId id;
        private @Nullable MailThread mergedInto;

        private MailThread(long key, ThreadId id) {
            this.key = key;
            this.id = id;
        }

        private MailThread current() {
            MailThread mailThread = this;
            while (mailThread.mergedInto != null) {
                mailThread = mailThread.mergedInto;
            }
            return mailThread;
        }

        long key() {
            return current().key;
        }

        ThreadId id() {
            return current().id;
        }
    }

    private final Transaction transaction;
    private final List<UnlinkedReplies.Pair> pairs;
    private final Map<ThreadId, MailThread> byLink = new HashMap<>();
    private final Map<Long, MailThread> stored = new HashMap<>();
    private final List<ThreadId> newLinks = new ArrayList<>();

    /** Loads the threads that any of these links and pairs already belong to. */
    ThreadAssigner(Transaction transaction, Collection<ThreadId> links, List<UnlinkedReplies.Pair> pairs) {
        this.transaction = transaction;
        this.pairs = pairs;
        transaction.forEachAmong(
                "select link, thread_key, thread_id from thread_link where link = any(?)",
                row -> {
                    var id = new ThreadId(row.getString(3));
                    byLink.put(
                            new ThreadId(row.getString(1)),
                            stored.computeIfAbsent(row.getLong(2), key -> new MailThread(key, id)));
                },
                Stream.concat(
                                links.stream(),
                                pairs.stream()
                                        .flatMap(pair -> Stream.of(
                                                pair.reply().link(),
                                                pair.earlier().link())))
                        .map(ThreadId::value)
                        .toList());
    }

    /** The message ids that link a mail to others, the thread's first mail first. Never empty. */
    static List<ThreadId> linksOf(String accountId, EmailId email, ParsedHeaders parsedHeaders) {
        return Stream.concat(
                        parsedHeaders.references().stream(),
                        Stream.of(
                                parsedHeaders.inReplyTo(),
                                requireNonNullElse(parsedHeaders.messageId(), email.value())))
                .filter(Objects::nonNull)
                .distinct()
                .map(messageId -> ThreadId.of(accountId, messageId))
                .toList();
    }

    /** Deletes the links of those of these threads that have no email left. */
    static void forgetEmpty(Transaction transaction, List<Long> threadKeys) {
        transaction.update(
                "delete from thread_link where thread_key = any(?) and not exists (select 1 from email e where e.thread_key = thread_link.thread_key)",
                threadKeys);
    }

    /** The thread is final only after {@link #save}. */
    MailThread join(long emailKey, List<ThreadId> links) {
        List<MailThread> met = links.stream()
                .map(byLink::get)
                .filter(Objects::nonNull)
                .map(MailThread::current)
                .distinct()
                .toList();
        MailThread thread = met.stream()
                .min(Comparator.comparingLong(mailThread -> mailThread.key))
                .orElseGet(() -> new MailThread(emailKey, links.getFirst()));
        met.stream().filter(other -> other.key != thread.key).forEach(other -> other.mergedInto = thread);
        for (ThreadId link : links) {
            if (byLink.putIfAbsent(link, thread) == null) {
                newLinks.add(link);
            }
        }
        return thread;
    }

    /** A stored thread keeps its id, and of two, that of the earlier mail does. */
    private void merge(UnlinkedReplies.Pair pair) {
        if (byLink.get(pair.reply().link()) instanceof MailThread ofReply
                && byLink.get(pair.earlier().link()) instanceof MailThread ofEarlier
                && ofReply.key() != ofEarlier.key()) {
            if (stored.containsKey(ofReply.key()) && !stored.containsKey(ofEarlier.key())) {
                ofEarlier.current().mergedInto = ofReply.current();
            } else {
                ofReply.current().mergedInto = ofEarlier.current();
            }
        }
    }

    /** Stores the links and merges, and gives the keys of the stored emails whose thread changed. */
    List<Long> save() {
        return save(false);
    }

    /** Like {@link #save()}, but each stored email is still listed under the threadId that it has. */
    List<Long> saveKeepingIds() {
        return save(true);
    }

    private List<Long> save(boolean keepIds) {
        pairs.forEach(this::merge);
        transaction.batch("insert into thread_link (link, thread_key, thread_id) values (?, ?, ?)", newLinks, link -> {
            MailThread thread = requireNonNull(byLink.get(link));
            return Transaction.values(link.value(), thread.key(), thread.id().value());
        });
        List<Long> moved = new ArrayList<>();
        for (MailThread old : stored.values()) {
            if (old.mergedInto != null) {
                moved.addAll(transaction.numbers("select id from email where thread_key = ?", old.key));
                if (keepIds) {
                    transaction.update("update email set thread_key = ? where thread_key = ?", old.key(), old.key);
                }
                for (String table : keepIds ? List.of("thread_link") : List.of("email", "thread_link")) {
                    transaction.update(
                            "update " + table + " set thread_key = ?, thread_id = ? where thread_key = ?",
                            old.key(),
                            old.id().value(),
                            old.key);
                }
            }
        }
        return moved;
    }
}
