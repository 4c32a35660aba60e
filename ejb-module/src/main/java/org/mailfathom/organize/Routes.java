package org.mailfathom.organize;

import com.google.common.collect.Lists;
import com.google.common.collect.Multiset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.mailfathom.imap.FolderRole;
import org.mailfathom.mailbox.Folder;
import org.mailfathom.mailbox.FolderTree;
import org.mailfathom.mailbox.Place;
import org.mailfathom.mailbox.Whereabouts;
import org.mailfathom.review.Setback;
import org.mailfathom.search.Selection;

/** Decides which of an email's placements a move takes. */
record Routes(Batch batch, boolean keepInSource) {
    /** Where an account has no archive but All Mail, as on Gmail, that is its archive. */
    static Optional<Folder> destination(FolderTree tree, String name) {
        return tree.shown(name)
                .or(() -> name.equalsIgnoreCase("role:archive") ? tree.shown("role:all") : Optional.empty());
    }

    Optional<MoveItem> of(Whereabouts email, FolderTree tree, Folder to, Multiset<Setback> leftOut) {
        List<Place> elsewhere = email.shown().stream()
                .filter(place -> place.folderId() != to.id())
                .toList();
        boolean there = elsewhere.size() < email.shown().size();
        if (batch.selection() instanceof Selection selection && !keepInSource && !selection.stillFinds(email)) {
            leftOut.add(elsewhere.isEmpty() ? Causes.ALREADY_THERE : Causes.CHANGED_SINCE);
            return Optional.empty();
        }
        List<Place> sources = keepInSource ? List.of() : sources(email, elsewhere, tree, to);
        List<Hop> hops =
                new ArrayList<>(Lists.transform(sources, place -> Hop.of(Hop.Way.MOVE, place.folderId(), to.id())));
        // What lies only in All Mail cannot leave that, and is given its new label by a copy.
        if (hops.isEmpty() && !there && (keepInSource || elsewhere.stream().allMatch(Place::isView))) {
            hops.add(Hop.of(
                    Hop.Way.COPY,
                    Collections.min(elsewhere, Comparator.comparing(Place::isView))
                            .folderId(),
                    to.id()));
            hops.getFirst().unlessThere = true;
        }
        if (hops.isEmpty()) {
            leftOut.add(there ? Causes.ALREADY_THERE : Causes.OWN_WRITING);
            return Optional.empty();
        }
        return Optional.of(MoveItem.of(email.key(), hops));
    }

    private List<Place> sources(Whereabouts email, List<Place> elsewhere, FolderTree tree, Folder to) {
        boolean onlyOwnWriting = email.shown().stream().allMatch(place -> place.isView() || place.isOwnWriting());
        List<Place> movable = elsewhere.stream()
                .filter(place -> !place.isView() && place.draftId() == null)
                .filter(place -> !place.isOwnWriting() || isNamed(place) || (batch.byId() && onlyOwnWriting))
                .toList();
        if (tree.discards(to)) {
            return movable;
        }
        if (movable.stream().anyMatch(this::isNamed)) {
            return movable.stream().filter(this::isNamed).toList();
        }
        // To archive on Gmail is to take a mail out of the inbox. Its labels stay.
        return movable.stream()
                .filter(place -> !to.isView()
                        || place.role() == FolderRole.INBOX
                        || tree.withId(place.folderId()).filter(tree::discards).isPresent())
                .toList();
    }

    private boolean isNamed(Place place) {
        return batch.namedFolders().contains(place.folderId());
    }
}
