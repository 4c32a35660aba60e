package org.mailfathom.mail.mailbox;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.FluentIterable;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Multiset;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import org.mailfathom.mail.ThreadId;
import org.mailfathom.mail.mime.ParsedMail;
import org.mailfathom.platform.database.Transaction;

/**
 * Finds the parents of replies that have neither In-Reply-To nor References, for one batch of mail. A reply in the batch
 * looks among all mail, and a stored reply that still waits looks among the batch, so the order of arrival does not matter.
 * The caller has locked the account.
 */
final class UnlinkedReplies {
    /** Of the stored mails with one subject, and of the replies that wait with it, only this many are looked at. */
    private static final int MAX_WITH_ONE_DIGEST = 500;

    /** An email, with any link of its thread. */
    record Member(long key, long sentAt, ThreadId link) {}

    /** An email of the batch. {@code mail} is null if it can be read from the store. */
    record Arrival(
            Member member, ThreadClues clues, @Nullable ParsedMail mail) {}

    /** Two emails that belong to one thread. */
    record Pair(Member reply, Member earlier, ReplyRelation relation) {}

    private record Reply(Member member, ThreadClues clues, boolean recorded) {}

    private static final Comparator<Member> BY_TIME =
            Comparator.comparingLong(Member::sentAt).thenComparingLong(Member::key);

    private final Transaction transaction;
    private final String accountId;
    private final EmailContentStore contents;
    private final List<Arrival> batch;
    private final ThreadDigests digests;
    private final Map<Long, Arrival> arrivals = new HashMap<>();
    private final ParentChooser chooser = new ParentChooser(this::mailOf);
    private final Map<Integer, NavigableSet<Member>> byDigest = new HashMap<>();
    private final List<Reply> replies = new ArrayList<>();
    private final List<Pair> pairs = new ArrayList<>();

    /** Looks for the pairs. The batch must not be empty. */
    UnlinkedReplies(Transaction transaction, String accountId, EmailContentStore contents, List<Arrival> batch) {
        this.transaction = transaction;
        this.accountId = accountId;
        this.contents = contents;
        this.batch = batch;
        this.digests = new ThreadDigests(transaction, accountId);
        addRepliesOfBatch();
        addStoredCandidates();
        addWaitingReplies();
        if (!replies.isEmpty()) {
            replies.forEach(reply ->
                    reply.clues().digests().forEach(digest -> byDigest.putIfAbsent(digest, new TreeSet<>(BY_TIME))));
            for (Arrival arrival : batch) {
                arrivals.put(arrival.member().key(), arrival);
                for (int digest : new int[] {
                    arrival.clues().subjectDigest(), arrival.clues().conversationDigest()
                }) {
                    if (byDigest.get(digest) instanceof NavigableSet<Member> candidates) {
                        candidates.add(arrival.member());
                    }
                }
            }
            replies.forEach(reply -> pairOf(reply).ifPresent(pairs::add));
        }
    }

    List<Pair> pairs() {
        return pairs;
    }

    /** Call it once the batch's emails have their rows. */
    void save() {
        digests.put(Lists.transform(
                batch,
                arrival -> new ThreadDigests.Entry(
                        arrival.member().key(), arrival.member().sentAt(), arrival.clues())));
        transaction.batch(
                "insert into unlinked_reply (email_id, account_id, sent_at, subject_digest, conversation_digest) values (?, ?, ?, ?, ?)",
                replies.stream().filter(reply -> !reply.recorded()).toList(),
                reply -> Transaction.values(
                        reply.member().key(),
                        accountId,
                        reply.member().sentAt(),
                        reply.clues().subjectDigest(),
                        reply.clues().conversationDigest()));
        transaction.batch(
                "update unlinked_reply set parent_id = ? where email_id = ?",
                pairs.stream()
                        .filter(pair -> pair.relation() == ReplyRelation.PARENT)
                        .toList(),
                pair -> Transaction.values(pair.earlier().key(), pair.reply().key()));
    }

    /** A mail that is parsed again keeps the parent that it has. If it has none, it starts afresh. */
    private void addRepliesOfBatch() {
        List<Arrival> unlinked = batch.stream()
                .filter(arrival -> arrival.clues().unlinkedReply())
                .toList();
        List<Long> reparsed = unlinked.stream()
                .filter(arrival -> arrival.mail() == null)
                .map(arrival -> arrival.member().key())
                .toList();
        transaction.batch(
                "delete from unlinked_reply where email_id = ? and parent_id is null",
                reparsed,
                key -> Transaction.values(key));
        Set<Long> settled = Set.copyOf(transaction.listAmong(
                "select email_id from unlinked_reply where email_id = any(?)", row -> row.getLong(1), reparsed));
        unlinked.stream()
                .filter(arrival -> !settled.contains(arrival.member().key()))
                .forEach(arrival -> replies.add(new Reply(arrival.member(), arrival.clues(), false)));
    }

    private void addStoredCandidates() {
        if (replies.isEmpty()) {
            return;
        }
        ListMultimap<Integer, Long> found = digests.find(
                replies.stream()
                        .flatMap(reply -> reply.clues().digests().boxed())
                        .collect(toSet()),
                replies.stream()
                        .mapToLong(UnlinkedReplies::earliestParentOf)
                        .min()
                        .orElseThrow(),
                replies.stream()
                                .mapToLong(reply -> reply.member().sentAt())
                                .max()
                                .orElseThrow()
                        + ReplyRelation.CLOCK_ERROR.toMillis(),
                MAX_WITH_ONE_DIGEST);
        Map<Long, Member> stored = membersAmong(found.values());
        found.forEach((digest, key) -> {
            if (stored.get(key) instanceof Member member) {
                candidates(digest).add(member);
            }
        });
    }

    private void addWaitingReplies() {
        LongSummaryStatistics times =
                batch.stream().mapToLong(arrival -> arrival.member().sentAt()).summaryStatistics();
        Set<Integer> arrived = new HashSet<>();
        for (Arrival arrival : batch) {
            arrived.add(arrival.clues().subjectDigest());
            arrived.add(arrival.clues().conversationDigest());
        }
        arrived.remove(0);
        Map<Long, ThreadClues> waiting = new LinkedHashMap<>();
        Multiset<ThreadClues> counts = HashMultiset.create();
        transaction.forEach(
                """
                select email_id, subject_digest, conversation_digest from unlinked_reply
                where account_id = ? and sent_at between ? and ? and parent_id is null order by account_id, sent_at""",
                row -> {
                    var clues = new ThreadClues(row.getInt(2), row.getInt(3), true);
                    if ((arrived.contains(clues.subjectDigest()) || arrived.contains(clues.conversationDigest()))
                            && counts.add(clues, 1) < MAX_WITH_ONE_DIGEST) {
                        waiting.put(row.getLong(1), clues);
                    }
                },
                accountId,
                times.getMin() - ReplyRelation.CLOCK_ERROR.toMillis(),
                times.getMax() + ReplyRelation.CONVERSATION_WINDOW.toMillis());
        Map<Long, Member> members = membersAmong(waiting.keySet());
        waiting.forEach((key, clues) -> {
            if (members.get(key) instanceof Member member) {
                replies.add(new Reply(member, clues, true));
            }
        });
    }

    private Optional<Pair> pairOf(Reply reply) {
        Member own = reply.member();
        var now = new Member(Long.MAX_VALUE, own.sentAt(), own.link());
        var earliest = new Member(Long.MIN_VALUE, earliestParentOf(reply), own.link());
        var latest = new Member(Long.MAX_VALUE, own.sentAt() + ReplyRelation.CLOCK_ERROR.toMillis(), own.link());
        return chooser.choose(
                own,
                FluentIterable.from(reply.clues().digests().boxed().toList())
                        .transformAndConcat(digest -> FluentIterable.concat(
                                        candidates(digest)
                                                .subSet(earliest, true, now, true)
                                                .descendingSet(),
                                        candidates(digest).subSet(now, false, latest, true))
                                .limit(MAX_WITH_ONE_DIGEST)));
    }

    private static long earliestParentOf(Reply reply) {
        Duration window = reply.clues().conversationDigest() == 0
                ? ReplyRelation.SUBJECT_WINDOW
                : ReplyRelation.CONVERSATION_WINDOW;
        return reply.member().sentAt() - window.toMillis();
    }

    private NavigableSet<Member> candidates(int digest) {
        return byDigest.computeIfAbsent(digest, unused -> new TreeSet<>(BY_TIME));
    }

    private Map<Long, Member> membersAmong(Collection<Long> keys) {
        return Maps.uniqueIndex(
                transaction.listAmong(
                        "select id, sent_at, thread_id from email where id = any(?)",
                        row -> new Member(row.getLong(1), row.getLong(2), new ThreadId(row.getString(3))),
                        keys),
                Member::key);
    }

    private ParsedMail mailOf(Member member) {
        if (arrivals.get(member.key()) instanceof Arrival arrival && arrival.mail() instanceof ParsedMail mail) {
            return mail;
        }
        return contents.byKey(transaction, List.of(member.key()))
                .getOrDefault(member.key(), StoredContent::lost)
                .get()
                .parsed();
    }
}
