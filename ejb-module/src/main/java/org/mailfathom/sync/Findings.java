package org.mailfathom.sync;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.mailfathom.accounts.Problem;
import org.mailfathom.imap.Listing;
import org.mailfathom.mailbox.Folder;
import org.mailfathom.mailbox.FolderTree;

/** What the surveys of one connection found wrong with each folder. A fault that passes at once is no problem. */
final class Findings {
    private record Fault(String detail, int timesInARow) {}

    private final Map<Long, Fault> faults = new HashMap<>();

    void ok(Folder folder) {
        faults.remove(folder.id());
    }

    void failed(Folder folder, String detail) {
        faults.merge(folder.id(), new Fault(detail, 1), (before, now) -> new Fault(detail, before.timesInARow() + 1));
    }

    /** With no second look: it is a problem from now on. */
    void failedForGood(Folder folder, String detail) {
        faults.put(folder.id(), new Fault(detail, 2));
    }

    boolean isFailing(Folder folder) {
        return faults.containsKey(folder.id());
    }

    /** A first fault is often only a mail that was deleted during the listing, and worth an early second look. */
    boolean hasNewFault(FolderTree tree) {
        return tree.all().stream()
                .anyMatch(folder -> faults.get(folder.id()) instanceof Fault fault && fault.timesInARow() == 1);
    }

    List<Problem> problems(FolderTree tree) {
        List<Problem> problems = new ArrayList<>();
        for (Folder folder : tree.all()) {
            if (faults.get(folder.id()) instanceof Fault fault && fault.timesInARow() > 1) {
                problems.add(new Problem(
                        Problem.Kind.FOLDER_UNREADABLE,
                        "The folder " + folder.path() + " cannot be read: " + fault.detail()));
            } else if (folder.listing() == Listing.Extent.LIMITED && folder.exposure() != Folder.Exposure.EXCLUDED) {
                problems.add(new Problem(
                        Problem.Kind.MESSAGE_LIMIT,
                        "The server shows only the newest mail of " + folder.path()
                                + ". Move older mail to other folders."));
            }
        }
        return problems;
    }
}
