package org.mailfathom.organize;

import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.mailfathom.kernel.Texts;
import org.mailfathom.mailbox.Folder;
import org.mailfathom.mailbox.Location;
import org.mailfathom.mailbox.Place;
import org.mailfathom.mailbox.Whereabouts;
import org.mailfathom.review.Bulk;
import org.mailfathom.review.Mutation;
import org.mailfathom.review.Setback;

/** How the hops of one attempt end, and which of them must wait for the mirror. */
final class Journey {
    final Workbench bench;
    final Bulk<MoveItem> bulk;
    private final Set<MoveItem> waiting = Sets.newIdentityHashSet();
    private final Set<Long> outdatedFolders = new HashSet<>();

    Journey(Workbench bench, Bulk<MoveItem> bulk) {
        this.bench = bench;
        this.bulk = bulk;
    }

    List<MoveItem> ready() {
        return bulk.open().stream().filter(item -> !waiting.contains(item)).toList();
    }

    /** Until a later attempt, by which the mirror may have read the folder again. */
    void postpone(MoveItem item, Folder outdated) {
        waiting.add(item);
        suspect(outdated);
    }

    void suspect(Folder outdated) {
        outdatedFolders.add(outdated.id());
    }

    void haveTheMirrorLook() {
        if (!outdatedFolders.isEmpty()) {
            bench.mirrors.look(bulk.accountId(), outdatedFolders);
        }
    }

    /**
     * The item's newest placement in a folder, under the UIDVALIDITY that the server has now. If there is none, the item has been
     * postponed, or else {@code absent} has been told.
     */
    Optional<Place> locate(
            MoveItem item, @Nullable Whereabouts email, Folder folder, long uidValidity, Consumer<MoveItem> absent) {
        List<Place> current = email == null ? List.of() : email.currentIn(folder.id());
        if (folder.checkpoint().uidValidity() != uidValidity
                || (current.isEmpty() && email != null && email.liesIn(folder.id()))) {
            postpone(item, folder);
            return Optional.empty();
        }
        if (current.isEmpty()) {
            absent.accept(item);
        }
        return Optional.ofNullable(Iterables.getLast(current, null));
    }

    void finish(MoveItem item, Hop.Stage stage) {
        item.hop().reach(stage);
        if (item.hops.stream().allMatch(Hop::isOver)) {
            bulk.complete(item);
        }
    }

    /** The hop no longer fits. An email of which nothing has been changed yet is then left alone altogether. */
    void pass(MoveItem item, Setback cause) {
        if (item.hasChanged()) {
            finish(item, Hop.Stage.SKIPPED);
        } else {
            bulk.skip(item, cause);
        }
    }

    /** One of its hop's folders is gone. */
    void lose(MoveItem item, boolean onlyTheDestination) {
        if (item.hop().stage != Hop.Stage.PENDING) {
            bulk.doubt(item, Causes.NO_FOLDER);
        } else if (onlyTheDestination) {
            bulk.fail(item, Causes.NO_FOLDER);
        } else {
            pass(item, Causes.CHANGED_SINCE);
        }
    }

    static Mutation mutation(Hop hop, @Nullable Whereabouts email, Folder from, Folder to, @Nullable Setback failure) {
        return new Mutation(
                hop.way == Hop.Way.REMOVE ? "remove-copy" : Texts.word(hop.way),
                email == null ? null : email.id(),
                new Location(from, hop.uidValidity, hop.uid),
                null,
                hop.way == Hop.Way.MOVE || hop.way == Hop.Way.COPY ? to.path() : null,
                failure == null ? null : failure.code());
    }
}
