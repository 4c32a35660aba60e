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
        List<Hop> hops = new ArrayList<>(
                !keepInSource && (to.isLabel() || email.places().stream().anyMatch(Place::isLabel))
                        ? hopsWithLabels(email, sources, tree, to)
                        : Lists.transform(sources, place -> Hop.of(Hop.Way.MOVE, place.folderId(), to.id())));
        // What lies only in All Mail cannot leave that, and is given its new label by a copy.
        if (hops.isEmpty() && !there && (keepInSource || elsewhere.stream().noneMatch(Place::isFolder))) {
            hops.add(copy(elsewhere, to));
        }
        if (hops.isEmpty()) {
            leftOut.add(there ? Causes.ALREADY_THERE : Causes.OWN_WRITING);
            return Optional.empty();
        }
        return Optional.of(MoveItem.of(email.key(), hops));
    }

    private static Hop copy(List<Place> places, Folder to) {
        Place from = Collections.min(places, Comparator.comparing(Place::isView).thenComparing(Place::isLabel));
        Hop hop = Hop.of(Hop.Way.COPY, from.folderId(), to.id());
        hop.unlessThere = true;
        return hop;
    }

    /**
     * At Proton a mail lies in one folder and has any number of labels, and a MOVE between the two kinds does something else than it
     * says. So a label is put on by a copy and taken off by an expunge, and only folders are moved between.
     */
    private List<Hop> hopsWithLabels(Whereabouts email, List<Place> sources, FolderTree tree, Folder to) {
        Optional<Place> home =
                email.shown().stream().filter(Place::isFolder).min(Comparator.comparing(Place::isOwnWriting));
        List<Place> folders = sources.stream().filter(Place::isFolder).toList();
        List<Place> labels = sources.stream()
                .filter(place -> place.isLabel() && (to.isLabel() || to.discards() || isNamed(place)))
                .toList();
        List<Hop> hops = new ArrayList<>();
        if (to.isLabel()) {
            if (!email.liesIn(to.id())) {
                hops.add(copy(email.shown(), to));
            }
            labels.forEach(label -> hops.add(Hop.of(Hop.Way.REMOVE, label.folderId(), to.id())));
            // As on Gmail, it leaves the inbox. It must still lie in some folder.
            tree.shown("role:archive")
                    .ifPresent(archive -> folders.stream()
                            .filter(place -> place.role() == FolderRole.INBOX || place.discards())
                            .forEach(place -> hops.add(Hop.of(Hop.Way.MOVE, place.folderId(), archive.id()))));
        } else if (home.isEmpty()) {
            labels.forEach(label -> hops.add(Hop.of(Hop.Way.MOVE, label.folderId(), to.id())));
        } else if (!folders.isEmpty() || !home.get().isOwnWriting()) {
            // The labels go first, since the trash may take them off, and an undo would then not know of them.
            labels.forEach(label ->
                    hops.add(Hop.of(Hop.Way.REMOVE, label.folderId(), home.get().folderId())));
            (folders.isEmpty() ? List.of(home.get()) : folders)
                    .stream()
                            .filter(place -> place.folderId() != to.id())
                            .forEach(place -> hops.add(Hop.of(Hop.Way.MOVE, place.folderId(), to.id())));
        }
        return hops;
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
