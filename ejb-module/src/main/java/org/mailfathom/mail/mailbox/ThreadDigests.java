package org.mailfathom.mail.mailbox;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.mailfathom.platform.database.Transaction;

/**
 * Stores the digests of each email's {@link ThreadClues}, packed into one row for each block of email keys. An ordinary mail
 * thus costs eight bytes, and no index entry. The caller has locked the account.
 */
record ThreadDigests(Transaction transaction, String accountId) {
    record Entry(long key, long sentAt, ThreadClues clues) {}

    private static final int KEYS_PER_BLOCK = 1_000;
    private static final int DIGESTS_PER_KEY = 2;

    private static final class Block {
        private final ByteBuffer digests = ByteBuffer.allocate(KEYS_PER_BLOCK * DIGESTS_PER_KEY * Integer.BYTES);
        private long earliest = Long.MAX_VALUE;
        private long latest = Long.MIN_VALUE;

        void set(long key, int subject, int conversation) {
            int offset = (int) (key % KEYS_PER_BLOCK) * DIGESTS_PER_KEY * Integer.BYTES;
            digests.putInt(offset, subject).putInt(offset + Integer.BYTES, conversation);
        }

        /** Without the unused end. */
        byte[] bytes() {
            int length = digests.capacity();
            while (length > 0 && digests.getInt(length - Integer.BYTES) == 0) {
                length -= Integer.BYTES;
            }
            return Arrays.copyOf(digests.array(), length);
        }
    }

    void put(List<Entry> entries) {
        Map<Long, Block> blocks = load(Lists.transform(entries, Entry::key));
        for (Entry entry : entries) {
            Block block = requireNonNull(blocks.get(entry.key() / KEYS_PER_BLOCK));
            block.set(entry.key(), entry.clues().subjectDigest(), entry.clues().conversationDigest());
            block.earliest = Math.min(block.earliest, entry.sentAt());
            block.latest = Math.max(block.latest, entry.sentAt());
        }
        store(blocks);
    }

    /** Call it with the deletion of these emails. */
    void forget(List<Long> keys) {
        Map<Long, Block> blocks = load(keys);
        keys.forEach(key -> requireNonNull(blocks.get(key / KEYS_PER_BLOCK)).set(key, 0, 0));
        store(blocks);
    }

    /** The keys of emails that have these digests, the last stored first. Some may have been sent outside the times. */
    ListMultimap<Integer, Long> find(Set<Integer> wanted, long from, long to, int limitForEach) {
        int[] sorted = wanted.stream().mapToInt(Integer::intValue).sorted().toArray();
        ListMultimap<Integer, Long> found = ArrayListMultimap.create();
        transaction.forEach(
                "select id_block, digests from thread_digests where account_id = ? and latest >= ? and earliest <= ? order by id_block desc",
                row -> {
                    long firstKey = row.getLong(1) * KEYS_PER_BLOCK;
                    IntBuffer digests = ByteBuffer.wrap(row.getBytes(2)).asIntBuffer();
                    for (int at = digests.limit() - 1; at >= 0; at--) {
                        int digest = digests.get(at);
                        if (Arrays.binarySearch(sorted, digest) >= 0
                                && found.get(digest).size() < limitForEach) {
                            found.put(digest, firstKey + at / DIGESTS_PER_KEY);
                        }
                    }
                },
                accountId,
                from,
                to);
        return found;
    }

    private Map<Long, Block> load(List<Long> keys) {
        Map<Long, Block> blocks = new HashMap<>();
        keys.forEach(key -> blocks.computeIfAbsent(key / KEYS_PER_BLOCK, unused -> new Block()));
        blocks.forEach((number, block) -> transaction.forEach(
                "select earliest, latest, digests from thread_digests where account_id = ? and id_block = ?",
                row -> {
                    block.earliest = row.getLong(1);
                    block.latest = row.getLong(2);
                    block.digests.put(0, row.getBytes(3));
                },
                accountId,
                number));
        return blocks;
    }

    private void store(Map<Long, Block> blocks) {
        transaction.batch(
                "delete from thread_digests where account_id = ? and id_block = ?",
                blocks.keySet(),
                number -> Transaction.values(accountId, number));
        transaction.batch(
                "insert into thread_digests (account_id, id_block, earliest, latest, digests) values (?, ?, ?, ?, ?)",
                Maps.filterValues(blocks, block -> block.bytes().length > 0).entrySet(),
                block -> Transaction.values(
                        accountId,
                        block.getKey(),
                        block.getValue().earliest,
                        block.getValue().latest,
                        block.getValue().bytes()));
    }
}
