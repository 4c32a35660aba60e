package org.mailfathom.review;

import com.google.common.collect.Multiset;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.mailfathom.kernel.ActionId;
import org.mailfathom.kernel.Json;

/**
 * The items of an action in steps.
 *
 * @param leftOut why the others that were asked for are not among them
 * @param undoes the action that it takes back
 */
public record Plan(
        List<Chunk> chunks,
        Multiset<Setback> leftOut,
        @Nullable ActionId undoes) {
    /** What one attempt takes on. */
    public static final int CHUNK = 1_000;

    /** Items of one account, as they are stored. */
    @SuppressWarnings("ArrayRecordComponent")
    public record Chunk(String accountId, int size, byte[] items) {
        public static Chunk of(String accountId, List<? extends Item> items) {
            return new Chunk(accountId, items.size(), Json.store(items));
        }
    }

    public int size() {
        return chunks.stream().mapToInt(Chunk::size).sum();
    }

    public List<String> accounts() {
        return chunks.stream().map(Chunk::accountId).distinct().toList();
    }
}
