package org.mailfathom.mail.reading;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.mailfathom.mail.EmailId;
import org.mailfathom.mail.ThreadId;
import org.mailfathom.platform.database.Transaction;

/** The order in which a thread is read: a parent before its replies, and siblings by the time they were sent. */
final class ThreadOrder {

    record Member(
            long key,
            EmailId id,
            @Nullable String messageId,
            @Nullable String parentId,
            long sentAt) {}

    private ThreadOrder() {}

    /** Every email of the thread, visible or not. */
    static List<Member> of(Transaction transaction, ThreadId thread) {
        List<Member> members = new ArrayList<>();
        for (long key : transaction.numbers("select thread_key from thread_link where link = ?", thread.value())) {
            members.addAll(transaction.list(
                    """
                    select e.id, e.public_id, e.message_id, coalesce(e.parent_message_id, p.message_id), e.sent_at from email e
                    left join unlinked_reply u on u.email_id = e.id left join email p on p.id = u.parent_id where e.thread_key = ?""",
                    row -> new Member(
                            row.getLong(1),
                            new EmailId(row.getString(2)),
                            row.getString(3),
                            row.getString(4),
                            row.getLong(5)),
                    key));
        }
        return sorted(members);
    }

    /** By time, but a mail that is older than its parent, by somebody's wrong clock, waits for it. */
    static List<Member> sorted(List<Member> members) {
        Comparator<Member> byTime = Comparator.comparingLong(Member::sentAt)
                .thenComparing(member -> member.id().value());
        Set<String> present =
                members.stream().map(Member::messageId).filter(Objects::nonNull).collect(toSet());
        ListMultimap<String, Member> waiting = ArrayListMultimap.create();
        var ready = new PriorityQueue<>(byTime);
        for (Member member : members) {
            if (member.parentId() != null && present.contains(member.parentId())) {
                waiting.put(member.parentId(), member);
            } else {
                ready.add(member);
            }
        }
        List<Member> ordered = new ArrayList<>();
        while (!ready.isEmpty()) {
            Member next = ready.remove();
            ordered.add(next);
            if (next.messageId() != null) {
                ready.addAll(waiting.removeAll(next.messageId()));
            }
        }
        // The remaining mails reply to each other in a cycle.
        waiting.values().stream().sorted(byTime).forEach(ordered::add);
        return ordered;
    }
}
