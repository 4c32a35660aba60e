package org.mailfathom.organize;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The hops of one email, in their order. */
final class MoveItem extends EmailItem {
    List<Hop> hops = new ArrayList<>();

    static MoveItem of(long key, List<Hop> hops) {
        var item = new MoveItem();
        item.key = key;
        item.hops = hops;
        return item;
    }

    /** The next of an item that is open. */
    Hop hop() {
        return hops.stream().filter(hop -> !hop.isOver()).findFirst().orElseThrow();
    }

    boolean hasChanged() {
        return hops.stream().anyMatch(hop -> hop.stage == Hop.Stage.DONE);
    }

    @Override
    protected boolean isInFlight() {
        return hops.stream().anyMatch(hop -> hop.stage != Hop.Stage.PENDING && hop.stage != Hop.Stage.SKIPPED);
    }

    /** A placement that was made goes back. Where a folder was left without making one, it gets a copy again. */
    Optional<MoveItem> inverse() {
        List<Hop> back = new ArrayList<>();
        List<Hop> done =
                hops.stream().filter(hop -> hop.stage == Hop.Stage.DONE).toList();
        done.stream()
                .filter(hop -> hop.added)
                .forEach(hop ->
                        back.add(Hop.of(hop.way == Hop.Way.COPY ? Hop.Way.REMOVE : Hop.Way.MOVE, hop.to, hop.from)));
        Optional<Long> home = back.stream()
                .filter(hop -> hop.way == Hop.Way.MOVE)
                .map(hop -> hop.to)
                .findFirst();
        done.stream()
                .filter(hop -> !hop.added && (hop.way == Hop.Way.MOVE || hop.way == Hop.Way.REMOVE))
                .forEach(hop -> back.add(Hop.of(Hop.Way.COPY, home.orElse(hop.to), hop.from)));
        // A copy is removed only while the mail is seen where it was copied from, so it must be back there first.
        back.sort(Comparator.comparing(hop -> hop.way == Hop.Way.REMOVE));
        Set<Long> reached = new HashSet<>();
        back.forEach(hop -> hop.unlessThere = hop.way != Hop.Way.REMOVE && reached.add(hop.to));
        return Optional.of(of(key, back)).filter(unused -> !back.isEmpty());
    }
}
