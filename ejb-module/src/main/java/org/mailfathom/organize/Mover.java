package org.mailfathom.organize;

import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import org.mailfathom.imap.FolderRole;
import org.mailfathom.imap.ImapFault;
import org.mailfathom.mailbox.Folder;
import org.mailfathom.mailbox.FolderTree;
import org.mailfathom.review.Bulk;
import org.mailfathom.review.Item;
import org.mailfathom.review.Setback;

/** Takes one chunk's emails along their hops: at each turn all those that go the same way. */
final class Mover {
    private record Leg(
            Hop.Stage stage, Hop.Way way, long from, long to, long uidValidity, long toUidValidity, long nextUid) {
        static Leg of(MoveItem item) {
            Hop hop = item.hop();
            return new Leg(
                    hop.stage,
                    hop.way,
                    hop.from,
                    hop.to,
                    hop.stage == Hop.Stage.PENDING ? 0 : hop.uidValidity,
                    hop.toUidValidity,
                    hop.nextUid);
        }
    }

    private final Workbench bench;
    private final Bulk<MoveItem> bulk;
    private final Journey journey;

    Mover(Workbench bench, Bulk<MoveItem> bulk) {
        this.bench = bench;
        this.bulk = bulk;
        this.journey = new Journey(bench, bulk);
    }

    void move() throws ImapFault, IOException {
        for (List<MoveItem> ready = journey.ready(); !ready.isEmpty(); ready = journey.ready()) {
            // What is begun comes first.
            Leg leg = ready.stream()
                    .map(Leg::of)
                    .max(Comparator.comparing(Leg::stage))
                    .orElseThrow();
            take(leg, ready.stream().filter(item -> Leg.of(item).equals(leg)).toList());
        }
        journey.haveTheMirrorLook();
    }

    private void take(Leg leg, List<MoveItem> items) throws ImapFault, IOException {
        try {
            bench.lines.use(bulk.accountId(), List.of(leg.from(), leg.to()), connection -> {
                FolderTree tree = bench.folders(bulk.accountId());
                Folder from = tree.withId(leg.from()).filter(Folder::isShown).orElse(null);
                Folder to = tree.withId(leg.to()).filter(Folder::isShown).orElse(null);
                if (from == null
                        || to == null
                        || (leg.way() == Hop.Way.DELETE && !tree.isWithin(from, FolderRole.TRASH))) {
                    items.forEach(item -> journey.lose(item, to == null && from != null));
                } else if (items.getFirst().hop().isRemoval()) {
                    new Removal(journey, connection, from, to).remove(items);
                } else if (leg.stage() == Hop.Stage.SENT) {
                    new Crossing(journey, connection, from, to).settle(items, null);
                } else {
                    new Crossing(journey, connection, from, to).send(items);
                    if (tree.discards(to) || tree.discards(from)) {
                        // Gmail takes what goes into the trash out of All Mail, and puts back what comes out.
                        tree.where(Folder::isView).forEach(journey::suspect);
                    }
                }
                return true;
            });
        } catch (ImapFault fault) {
            List<MoveItem> open = items.stream().filter(Item::isOpen).toList();
            if (!fault.isFinal() || open.stream().anyMatch(item -> item.hop().stage != Hop.Stage.PENDING)) {
                throw fault;
            }
            open.forEach(item -> bulk.fail(item, Setback.of(fault)));
        }
    }
}
