package org.mailfathom.organize;

import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Maps;
import com.google.common.collect.MultimapBuilder;
import com.google.common.collect.Sets;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.mailfathom.imap.ImapFault;
import org.mailfathom.imap.MailFlags;
import org.mailfathom.imap.Sighting;
import org.mailfathom.imap.WritableFolder;
import org.mailfathom.mailbox.Folder;
import org.mailfathom.mailbox.Location;
import org.mailfathom.mailbox.Place;
import org.mailfathom.mailbox.Whereabouts;
import org.mailfathom.review.Bulk;
import org.mailfathom.review.Mutation;
import org.mailfathom.review.Setback;

/** Writes the flags of one chunk's emails at each of their placements, and then into the mirror. */
final class FlagWriter {
    private record Target(FlagItem item, Whereabouts email, Place place) {
        Map<String, Boolean> restored() {
            return item.restoredIn(place.folderId(), email);
        }
    }

    private final Workbench bench;
    private final Bulk<FlagItem> bulk;
    private final @Nullable FlagChange change;

    /** Those of which a placement was not where the mirror has it, and the folders to look at for that. */
    private final Set<FlagItem> strayed = Sets.newIdentityHashSet();

    private final Set<Long> outdatedFolders = new HashSet<>();
    private boolean mirrorHasLooked;

    /** With no change, it is an undo. */
    FlagWriter(Workbench bench, Bulk<FlagItem> bulk, @Nullable FlagChange change) {
        this.bench = bench;
        this.bulk = bulk;
        this.change = change;
    }

    /** A mail that has been moved is changed where it now lies. */
    void write() throws ImapFault, IOException {
        pass();
        if (!bulk.open().isEmpty()) {
            mirrorHasLooked = bench.mirrors.trace(bulk.accountId(), Set.copyOf(outdatedFolders));
            pass();
        }
    }

    private void pass() throws ImapFault, IOException {
        strayed.clear();
        Map<Long, Whereabouts> emails = bench.whereabouts(bulk.open());
        ListMultimap<Long, Target> byFolder =
                MultimapBuilder.treeKeys().arrayListValues().build();
        for (FlagItem item : bulk.open()) {
            if (emails.get(item.key) instanceof Whereabouts email && email.isVisible()) {
                email.shown().stream()
                        .filter(place -> !place.retired())
                        .forEach(place -> byFolder.put(place.folderId(), new Target(item, email, place)));
                if (email.shown().stream().anyMatch(Place::retired)) {
                    strayed.add(item);
                }
            } else {
                lose(item);
            }
        }
        for (Folder folder : bench.folders(bulk.accountId())
                .where(folder -> folder.isShown() && byFolder.containsKey(folder.id()))) {
            List<Target> targets = byFolder.removeAll(folder.id()).stream()
                    .filter(target -> target.item().isOpen())
                    .toList();
            try {
                bench.lines.use(bulk.accountId(), List.of(folder.id()), connection -> {
                    write(folder, connection.select(folder.remoteName()), targets);
                    return true;
                });
            } catch (ImapFault fault) {
                if (!fault.isFinal()) {
                    throw fault;
                }
                targets.forEach(target -> fail(target.item(), Setback.of(fault)));
                bulk.save(transaction -> bench.audit(
                        transaction,
                        bulk,
                        mutations(folder, targets, target -> Setback.of(fault).code())));
            }
        }
        byFolder.values().forEach(target -> strayed.add(target.item()));
        bulk.open().stream().filter(item -> !strayed.contains(item)).forEach(bulk::complete);
    }

    private void write(Folder folder, WritableFolder open, List<Target> targets) throws ImapFault {
        // Under another UIDVALIDITY, a UID names another mail.
        List<Target> valid = targets.stream()
                .filter(target -> target.place().uidValidity() == open.uidValidity())
                .toList();
        if (valid.size() < targets.size()) {
            outdatedFolders.add(folder.id());
            targets.forEach(target -> strayed.add(target.item()));
        }
        Map<Long, Sighting> before = open.sight(uidsOf(valid));
        ListMultimap<Map<String, Boolean>, Target> bySteps = LinkedListMultimap.create();
        for (Target target : valid) {
            FlagItem item = target.item();
            if (!(before.get(target.place().uid()) instanceof Sighting mail)) {
                outdatedFolders.add(folder.id());
                lose(item);
            } else if (item.isOpen()) {
                Map<String, Boolean> steps = stepsFor(target, mail.flags());
                if (change == null
                        && !item.isInFlight()
                        && steps.size() < target.restored().size()) {
                    bulk.skip(item, Causes.CHANGED_SINCE);
                } else if (!steps.keySet().stream().allMatch(open::keeps)) {
                    fail(item, Causes.NOT_KEPT);
                } else {
                    item.taken
                            .computeIfAbsent(folder.id(), unused -> new HashMap<>())
                            .putAll(steps);
                    bySteps.put(steps, target);
                }
            }
        }
        bulk.save(transaction -> {});
        for (var group : bySteps.asMap().entrySet()) {
            for (boolean set : List.of(true, false)) {
                open.store(
                        uidsOf(group.getValue()),
                        Maps.filterValues(group.getKey(), wanted -> wanted == set)
                                .keySet(),
                        set);
            }
        }
        check(folder, open, List.copyOf(bySteps.values()));
    }

    private void check(Folder folder, WritableFolder open, List<Target> written) throws ImapFault {
        Map<Long, Sighting> after = open.sight(uidsOf(written));
        List<Target> present = new ArrayList<>();
        for (Target target : written) {
            if (after.get(target.place().uid()) instanceof Sighting mail) {
                present.add(target);
                if (!stepsFor(target, mail.flags()).isEmpty()) {
                    fail(target.item(), Causes.NOT_KEPT);
                }
            } else {
                outdatedFolders.add(folder.id());
                strayed.add(target.item());
            }
        }
        bulk.save(transaction -> {
            bench.note(
                    transaction,
                    folder,
                    open.uidValidity(),
                    placements -> placements.changeFlags(Maps.transformValues(after, Sighting::flags)));
            bench.audit(
                    transaction,
                    bulk,
                    mutations(folder, present, target -> target.item().isOpen() ? null : Causes.NOT_KEPT.code()));
        });
    }

    private Map<String, Boolean> stepsFor(Target target, MailFlags now) {
        return change != null
                ? change.stepsFrom(now)
                : Map.copyOf(Maps.filterEntries(
                        target.restored(), step -> FlagChange.isSet(now, step.getKey()) != step.getValue()));
    }

    private void lose(FlagItem item) {
        if (mirrorHasLooked && item.isOpen() && !item.isInFlight()) {
            bulk.skip(item, Causes.GONE);
        } else if (!mirrorHasLooked) {
            strayed.add(item);
        }
    }

    private void fail(FlagItem item, Setback cause) {
        if (item.isOpen()) {
            bulk.fail(item, cause);
        }
    }

    private List<Mutation> mutations(Folder folder, List<Target> targets, Function<Target, @Nullable String> failure) {
        return targets.stream()
                .flatMap(target -> {
                    var location = new Location(
                            folder, target.place().uidValidity(), target.place().uid());
                    return change == null
                            ? Stream.of(new Mutation(
                                    "restore-flags", target.email().id(), location, null, null, failure.apply(target)))
                            : change.mutationsAt(target.email().id(), location, failure.apply(target)).stream();
                })
                .toList();
    }

    private static List<Long> uidsOf(Collection<Target> targets) {
        return targets.stream().map(target -> target.place().uid()).toList();
    }
}
