package org.mailfathom.mail.imap;

import com.google.common.primitives.Longs;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/** UIDs in rising order, each with its flags. It takes 12 bytes for a mail, since a folder may hold millions. */
public final class UidFlags {

    /** Collects UIDs in any order, and is quickest for a rising one. The last flags of a UID count. */
    public static final class Builder {
        private final Map<Long, MailFlags> outOfOrder = new TreeMap<>();
        private long[] uids = new long[16];
        private MailFlags[] flags = new MailFlags[16];
        private int size;

        public void put(long uid, MailFlags itsFlags) {
            if (size > 0 && uid <= uids[size - 1]) {
                outOfOrder.put(uid, itsFlags);
                return;
            }
            if (size == uids.length) {
                uids = Arrays.copyOf(uids, size + size / 2);
                flags = Arrays.copyOf(flags, uids.length);
            }
            uids[size] = uid;
            flags[size++] = itsFlags;
        }

        public UidFlags build() {
            var rising = new UidFlags(uids, flags, size);
            if (outOfOrder.isEmpty()) {
                return rising;
            }
            var others = new Builder();
            outOfOrder.forEach(others::put);
            return rising.with(others.build());
        }
    }

    /** Takes in one UID. */
    public interface Visitor {
        void visit(long uid, MailFlags flags);
    }

    public static final UidFlags NONE = new Builder().build();

    private final long[] uids;
    private final MailFlags[] flags;
    private final int size;

    private UidFlags(long[] uids, MailFlags[] flags, int size) {
        this.uids = uids;
        this.flags = flags;
        this.size = size;
    }

    public int size() {
        return size;
    }

    public boolean isEmpty() {
        return size == 0;
    }

    /** Null for a UID that is not among them. */
    public @Nullable MailFlags flagsOf(long uid) {
        int at = Arrays.binarySearch(uids, 0, size, uid);
        return at < 0 ? null : flags[at];
    }

    public long lowest() {
        return uids[Objects.checkIndex(0, size)];
    }

    /** At most that many of the highest UIDs, the highest first. */
    public List<Long> highest(int count) {
        return List.copyOf(
                Longs.asList(uids).subList(Math.max(0, size - count), size).reversed());
    }

    public UidFlags below(long uid) {
        int at = Arrays.binarySearch(uids, 0, size, uid);
        return new UidFlags(uids, flags, at < 0 ? -at - 1 : at);
    }

    public UidFlags where(LongPredicate wanted) {
        var kept = new Builder();
        forEach((uid, itsFlags) -> {
            if (wanted.test(uid)) {
                kept.put(uid, itsFlags);
            }
        });
        return kept.build();
    }

    /** The UIDs of both. For a UID that is in both, the newer flags count. */
    public UidFlags with(UidFlags newer) {
        if (isEmpty() || newer.isEmpty()) {
            return isEmpty() ? newer : this;
        }
        var both = new Builder();
        int mine = 0;
        for (int theirs = 0; theirs < newer.size; theirs++) {
            for (; mine < size && uids[mine] <= newer.uids[theirs]; mine++) {
                if (uids[mine] < newer.uids[theirs]) {
                    both.put(uids[mine], flags[mine]);
                }
            }
            both.put(newer.uids[theirs], newer.flags[theirs]);
        }
        for (; mine < size; mine++) {
            both.put(uids[mine], flags[mine]);
        }
        return both.build();
    }

    public void forEach(Visitor visitor) {
        for (int at = 0; at < size; at++) {
            visitor.visit(uids[at], flags[at]);
        }
    }
}
