package org.mailfathom.web;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.SetMultimap;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** The transfers under way, by whose they are. Where one owner has too many, the oldest gives way: an honest one is soon over. */
final class Transfers {
    private static final int MAX_PER_OWNER = 500;
    private static final long MAX_BYTES_PER_OWNER = 512L << 20;

    private final SetMultimap<Object, Transfer> byOwner = LinkedHashMultimap.create();

    void add(Object owner, Transfer transfer) {
        transfer.whenEnded(() -> remove(owner, transfer));
        makeRoomFor(owner, transfer).forEach(Transfer::abort);
    }

    void abortOverdue() {
        all().stream().filter(Transfer::isOverdue).forEach(Transfer::abort);
    }

    synchronized List<Transfer> all() {
        return List.copyOf(byOwner.values());
    }

    private synchronized List<Transfer> makeRoomFor(Object owner, Transfer transfer) {
        Set<Transfer> own = byOwner.get(owner);
        long bytes = transfer.maxBytes
                + own.stream().mapToLong(other -> other.maxBytes).sum();
        List<Transfer> displaced = new ArrayList<>();
        while (!own.isEmpty() && (own.size() >= MAX_PER_OWNER || bytes > MAX_BYTES_PER_OWNER)) {
            Transfer oldest = own.iterator().next();
            own.remove(oldest);
            bytes -= oldest.maxBytes;
            displaced.add(oldest);
        }
        own.add(transfer);
        return displaced;
    }

    private synchronized void remove(Object owner, Transfer transfer) {
        byOwner.remove(owner, transfer);
    }
}
