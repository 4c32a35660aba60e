package org.mailfathom.organize;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.google.common.base.Stopwatch;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.Collections2;
import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.mailfathom.imap.FolderState;
import org.mailfathom.imap.ImapConnection;
import org.mailfathom.imap.ImapFault;
import org.mailfathom.imap.RemoteMail;
import org.mailfathom.imap.Sighting;
import org.mailfathom.imap.Transfer;
import org.mailfathom.imap.WritableFolder;
import org.mailfathom.mailbox.Folder;
import org.mailfathom.mailbox.Whereabouts;
import org.mailfathom.review.Mutation;
import org.mailfathom.review.Setback;

/** Brings mail from one folder into another. What counts as having arrived is what the server shows there afterwards. */
record Crossing(Journey journey, ImapConnection connection, Folder from, Folder to) {
    /** A server may still be at work on a command whose connection has broken: so long, and ten times as long as it was silent. */
    private static final Duration STILL_AT_WORK = Duration.ofSeconds(5);

    void send(List<MoveItem> items) throws ImapFault {
        WritableFolder destination = connection.select(to.remoteName());
        if (destination.uidValidity() != to.checkpoint().uidValidity()) {
            items.forEach(item -> journey.postpone(item, to));
            return;
        }
        long nextUid = destination.nextUid();
        WritableFolder source = connection.select(from.remoteName());
        Map<Long, Whereabouts> emails = journey.bench.whereabouts(items);
        Map<Long, MoveItem> byUid = locate(items, emails, source);
        Map<Long, Sighting> sightings = source.sightWithMarks(byUid.keySet());
        // Two mails with one mark could not be told apart after a crash, so the second waits for the next turn.
        Set<Long> marks = new HashSet<>();
        Map<Long, MoveItem> going = new TreeMap<>();
        byUid.forEach((uid, item) -> {
            if (!(sightings.get(uid) instanceof Sighting mail)) {
                journey.suspect(from);
                leave(item);
            } else if (mail.deleted()) {
                journey.pass(item, Causes.MARKED);
            } else if (marks.add(mail.mark())) {
                going.put(uid, item);
            }
        });
        if (going.isEmpty()) {
            return;
        }
        boolean move = Iterables.get(going.values(), 0).hop().way == Hop.Way.MOVE;
        if (move && !source.canMove() && !(source.keeps(WritableFolder.DELETED) && source.canExpungeOnly(List.of()))) {
            going.values()
                    .forEach(item -> journey.bulk.fail(
                            item, source.keeps(WritableFolder.DELETED) ? Causes.OTHERS_MARKED : Causes.LOCKED));
            return;
        }
        going.forEach((uid, item) -> {
            Hop hop = item.hop();
            hop.reach(Hop.Stage.SENT);
            hop.uidValidity = source.uidValidity();
            hop.uid = uid;
            hop.mark = requireNonNull(sightings.get(uid)).mark();
            hop.toUidValidity = destination.uidValidity();
            hop.nextUid = nextUid;
            hop.there = requireNonNull(emails.get(item.key)).currentIn(to.id()).size();
        });
        journey.bulk.save(transaction -> {});
        var waited = Stopwatch.createStarted();
        Transfer answer;
        try {
            answer = source.transfer(going.keySet(), to.remoteName(), move && source.canMove());
        } catch (ImapFault lost) {
            going.values()
                    .forEach(item -> item.hop().silenceMillis = waited.elapsed().toMillis());
            throw lost;
        }
        settle(List.copyOf(going.values()), answer);
    }

    private Map<Long, MoveItem> locate(List<MoveItem> items, Map<Long, Whereabouts> emails, WritableFolder source) {
        Map<Long, MoveItem> byUid = new TreeMap<>();
        for (MoveItem item : items) {
            if (!(emails.get(item.key) instanceof Whereabouts email)
                    || (!email.isVisible() && !email.places().isEmpty())) {
                journey.pass(item, Causes.GONE);
            } else if (item.hop().unlessThere && email.liesIn(to.id())) {
                journey.pass(item, Causes.CHANGED_SINCE);
            } else {
                journey.locate(item, email, from, source.uidValidity(), this::leave)
                        .ifPresent(place -> byUid.put(place.uid(), item));
            }
        }
        return byUid;
    }

    /** It is not in the source. Gmail takes every label off a mail that goes into the trash, and an undo is to put those back too. */
    private void leave(MoveItem item) {
        if (item.hasChanged() && connection.isGmail()) {
            journey.finish(item, Hop.Stage.DONE);
        } else {
            journey.pass(item, Causes.CHANGED_SINCE);
        }
    }

    /** Finds out what became of hops that were sent together. With no answer, the connection or the process was lost meanwhile. */
    void settle(List<MoveItem> items, @Nullable Transfer answer) throws ImapFault {
        Hop first = items.getFirst().hop();
        long uidValidity = first.uidValidity;
        WritableFolder source = connection.select(from.remoteName());
        Set<Long> sent = items.stream().map(item -> item.hop().uid).collect(toSet());
        Set<Long> left = source.uidValidity() == uidValidity
                ? Set.copyOf(Sets.difference(sent, source.sight(sent).keySet()))
                : Set.of();
        WritableFolder destination = connection.select(to.remoteName());
        Map<Long, Whereabouts> emails = journey.bench.whereabouts(items);
        boolean renumbered = destination.uidValidity() != first.toUidValidity;
        if (renumbered && !isMirrored(destination)) {
            items.forEach(item -> journey.postpone(item, to));
            return;
        }
        ListMultimap<Long, Long> landed = renumbered ? mirrored(items, emails) : landed(items, destination, answer);
        Map<Long, RemoteMail> described = Maps.uniqueIndex(destination.describe(landed.values()), RemoteMail::uid);
        Map<Long, RemoteMail> placed = new HashMap<>();
        List<Mutation> mutations = new ArrayList<>();
        ImapFault refusal = answer == null ? null : answer.refusal();
        boolean accepted = answer != null && refusal == null;
        for (MoveItem item : items) {
            Hop hop = item.hop();
            List<Long> uids = landed.get(hop.uid);
            boolean gone = left.contains(hop.uid);
            // After a lost answer, a mark alone is not enough to expunge on: the mirror must find the same bytes there.
            if (uids.size() == 1
                    && (answer != null || gone)
                    && described.get(uids.getFirst()) instanceof RemoteMail mail) {
                placed.put(item.key, mail);
            } else if (!uids.isEmpty()) {
                journey.suspect(to);
            }
            if (!uids.isEmpty() || (hop.there > 0 && (accepted || gone))) {
                hop.added = !uids.isEmpty();
                hop.way = gone ? Hop.Way.MOVE : hop.way;
                if (gone || hop.way == Hop.Way.COPY) {
                    mutations.add(Journey.mutation(hop, emails.get(item.key), from, to, null));
                    journey.finish(item, Hop.Stage.DONE);
                } else {
                    hop.reach(Hop.Stage.COPIED);
                }
            } else if (gone || accepted) {
                mutations.add(Journey.mutation(hop, emails.get(item.key), from, to, Causes.NOT_FOUND_AFTER));
                journey.suspect(to);
                journey.bulk.doubt(item, Causes.NOT_FOUND_AFTER);
            } else if (refusal != null && refusal.isFinal() && landed.keySet().containsAll(left)) {
                mutations.add(Journey.mutation(hop, emails.get(item.key), from, to, Setback.of(refusal)));
                journey.bulk.fail(item, Setback.of(refusal));
            } else if (refusal != null
                    || hop.hasBeenSought(
                            STILL_AT_WORK.plusMillis(10 * hop.silenceMillis), journey.bench.clock.instant())) {
                // Also where a mail that somebody expunged just then made the server refuse the others.
                hop.reach(Hop.Stage.PENDING);
            } else {
                journey.postpone(item, to);
            }
        }
        journey.bulk.save(transaction -> {
            journey.bench.note(transaction, to, destination.uidValidity(), placements -> placements.addStored(placed));
            journey.bench.note(
                    transaction,
                    from,
                    uidValidity,
                    placements -> placements.remove(left, journey.bench.clock.instant()));
            journey.bench.audit(transaction, journey.bulk, mutations);
        });
        if (refusal != null && !refusal.isFinal()) {
            throw refusal;
        }
    }

    private boolean isMirrored(WritableFolder destination) throws ImapFault {
        FolderState known = to.checkpoint();
        return to.isComplete()
                && known.uidValidity() == destination.uidValidity()
                && (known.uidNext() == 0 || known.uidNext() == destination.nextUid());
    }

    /** Under a new UIDVALIDITY, old mail with the same mark could be taken for new. The mirror knows each by its bytes. */
    private ListMultimap<Long, Long> mirrored(List<MoveItem> items, Map<Long, Whereabouts> emails) {
        ListMultimap<Long, Long> landed = ArrayListMultimap.create();
        for (MoveItem item : items) {
            Stream.ofNullable(emails.get(item.key))
                    .flatMap(email -> email.currentIn(to.id()).stream())
                    .skip(item.hop().there)
                    .forEach(place -> landed.put(item.hop().uid, place.uid()));
        }
        return landed;
    }

    /** The new UIDs in the destination, by the old ones: as the server has named them, or else by their marks. */
    private ListMultimap<Long, Long> landed(List<MoveItem> items, WritableFolder destination, @Nullable Transfer answer)
            throws ImapFault {
        Hop first = items.getFirst().hop();
        Map<Long, Long> named =
                answer != null && answer.uidValidity() == destination.uidValidity() ? answer.newUids() : Map.of();
        ListMultimap<Long, Long> byMark = ArrayListMultimap.create();
        if (items.stream().anyMatch(item -> !named.containsKey(item.hop().uid))) {
            destination.sightFrom(first.nextUid).forEach((uid, mail) -> byMark.put(mail.mark(), uid));
        }
        Map<Long, Long> known = journey.bench.emailsAt(to, byMark.values());
        ListMultimap<Long, Long> landed = ArrayListMultimap.create();
        for (MoveItem item : items) {
            Hop hop = item.hop();
            if (named.get(hop.uid) instanceof Long uid) {
                landed.putAll(hop.uid, uid >= hop.nextUid ? List.of(uid) : List.of());
            } else {
                landed.putAll(
                        hop.uid,
                        Collections2.filter(
                                byMark.get(hop.mark), uid -> known.getOrDefault(uid, item.key) == item.key));
            }
        }
        return landed;
    }
}
