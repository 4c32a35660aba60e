package org.mailfathom.organize;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import java.util.HashSet;
import java.util.Set;
import org.mailfathom.database.Transaction;
import org.mailfathom.kernel.ActionId;
import org.mailfathom.review.ChunkRows;
import org.mailfathom.review.Item;

/** An email in a change. */
public abstract class EmailItem extends Item {
    long key;

    /** Of any kind, read for no more than its email and its fate. */
    @JsonIgnoreProperties(ignoreUnknown = true)
    static final class Any extends EmailItem {
        @Override
        protected boolean isInFlight() {
            return false;
        }
    }

    /** The keys of the emails that an action has completed. */
    public static Set<Long> completedBy(Transaction transaction, ActionId action) {
        Set<Long> keys = new HashSet<>();
        new ChunkRows(transaction, action)
                .forEach(
                        Any[].class,
                        chunk ->
                                chunk.items().stream().filter(Item::isCompleted).forEach(item -> keys.add(item.key)));
        return keys;
    }
}
