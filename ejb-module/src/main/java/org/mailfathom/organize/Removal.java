package org.mailfathom.organize;

import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.mailfathom.imap.ImapConnection;
import org.mailfathom.imap.ImapFault;
import org.mailfathom.imap.Sighting;
import org.mailfathom.imap.WritableFolder;
import org.mailfathom.mailbox.Folder;
import org.mailfathom.mailbox.Whereabouts;
import org.mailfathom.review.Mutation;
import org.mailfathom.review.Setback;

/** Expunges mail from a folder, and no other mail with it. Unless it is to be deleted, each is first seen in the other folder. */
record Removal(Journey journey, ImapConnection connection, Folder from, Folder to) {
    /** For the mirror to download a copy that could not be told from another. */
    private static final Duration TO_FIND_THE_COPY = Duration.ofMinutes(2);

    void remove(List<MoveItem> items) throws ImapFault {
        Map<Long, Whereabouts> emails = journey.bench.whereabouts(items);
        List<MoveItem> safe = items.getFirst().hop().way == Hop.Way.DELETE ? items : seenElsewhere(items, emails);
        WritableFolder source = connection.select(from.remoteName());
        List<Mutation> mutations = new ArrayList<>();
        Consumer<MoveItem> gone = item -> {
            if (item.hop().stage == Hop.Stage.PENDING) {
                journey.pass(item, Causes.CHANGED_SINCE);
            } else {
                mutations.add(Journey.mutation(item.hop(), emails.get(item.key), from, to, null));
                journey.finish(item, Hop.Stage.DONE);
            }
        };
        Map<Long, MoveItem> byUid = locate(safe, emails, source, gone);
        Map<Long, Sighting> present = source.sight(byUid.keySet());
        Set<Long> staying = expunge(Maps.filterKeys(byUid, present::containsKey), source);
        byUid.forEach((uid, item) -> {
            if (!staying.contains(uid)) {
                gone.accept(item);
            } else if (item.isOpen()) {
                Setback cause = item.hop().way == Hop.Way.MOVE ? Causes.ORIGINAL_STAYS : Causes.NOT_REMOVED;
                mutations.add(Journey.mutation(item.hop(), emails.get(item.key), from, to, cause));
                journey.bulk.fail(item, cause);
            }
        });
        journey.bulk.save(transaction -> {
            journey.bench.note(
                    transaction,
                    from,
                    source.uidValidity(),
                    placements ->
                            placements.remove(Sets.difference(byUid.keySet(), staying), journey.bench.clock.instant()));
            journey.bench.audit(transaction, journey.bulk, mutations);
        });
    }

    private List<MoveItem> seenElsewhere(List<MoveItem> items, Map<Long, Whereabouts> emails) throws ImapFault {
        WritableFolder other = connection.select(to.remoteName());
        Map<Long, MoveItem> byUid = new TreeMap<>();
        for (MoveItem item : items) {
            journey.locate(item, emails.get(item.key), to, other.uidValidity(), this::awaitCopy)
                    .ifPresent(place -> byUid.put(place.uid(), item));
        }
        Map<Long, Sighting> sightings = other.sight(byUid.keySet());
        List<MoveItem> seen = new ArrayList<>();
        byUid.forEach((uid, item) -> {
            if (sightings.get(uid) instanceof Sighting copy && !copy.deleted()) {
                seen.add(item);
            } else {
                spare(item);
            }
        });
        return seen;
    }

    private void awaitCopy(MoveItem item) {
        if (item.hop().stage == Hop.Stage.COPIED
                && !item.hop().hasBeenSought(TO_FIND_THE_COPY, journey.bench.clock.instant())) {
            journey.postpone(item, to);
        } else {
            spare(item);
        }
    }

    /** This may be the last copy. */
    private void spare(MoveItem item) {
        if (item.hop().stage == Hop.Stage.PENDING) {
            journey.pass(item, Causes.CHANGED_SINCE);
        } else {
            journey.bulk.doubt(item, Causes.NOT_FOUND_AFTER);
        }
    }

    private Map<Long, MoveItem> locate(
            List<MoveItem> items, Map<Long, Whereabouts> emails, WritableFolder source, Consumer<MoveItem> gone) {
        Map<Long, MoveItem> byUid = new TreeMap<>();
        for (MoveItem item : items) {
            Hop hop = item.hop();
            Whereabouts email = emails.get(item.key);
            if (hop.stage != Hop.Stage.PENDING && hop.uidValidity == source.uidValidity()) {
                byUid.put(hop.uid, item);
            } else if (hop.stage == Hop.Stage.PENDING && (email == null || !email.isVisible())) {
                journey.pass(item, Causes.GONE);
            } else {
                journey.locate(item, email, from, source.uidValidity(), gone)
                        .ifPresent(place -> byUid.put(place.uid(), item));
            }
        }
        return byUid;
    }

    /** Gives those that are still there. The original of a move stays marked, as any client would leave it. */
    private Set<Long> expunge(Map<Long, MoveItem> byUid, WritableFolder source) throws ImapFault {
        Set<Long> uids = Set.copyOf(byUid.keySet());
        if (uids.isEmpty()) {
            return uids;
        }
        Hop first = Iterables.get(byUid.values(), 0).hop();
        if (first.stage == Hop.Stage.PENDING && !source.canExpungeOnly(uids)) {
            byUid.values().forEach(item -> journey.bulk.fail(item, Causes.OTHERS_MARKED));
            return uids;
        }
        byUid.forEach((uid, item) -> {
            Hop hop = item.hop();
            hop.stage = hop.stage == Hop.Stage.PENDING ? Hop.Stage.SENT : hop.stage;
            hop.uidValidity = source.uidValidity();
            hop.uid = uid;
        });
        journey.bulk.save(transaction -> {});
        Set<Long> staying;
        try {
            staying = source.remove(uids);
        } catch (ImapFault fault) {
            if (!fault.isFinal()) {
                throw fault;
            }
            staying = source.sight(uids).keySet();
        }
        if (first.way != Hop.Way.MOVE) {
            unmark(staying, source);
        }
        return staying;
    }

    private static void unmark(Set<Long> uids, WritableFolder source) throws ImapFault {
        try {
            source.store(uids, List.of(WritableFolder.DELETED), false);
        } catch (ImapFault fault) {
            fault.rethrowUnlessRefusal();
        }
    }
}
