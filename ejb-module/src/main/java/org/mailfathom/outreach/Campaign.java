package org.mailfathom.outreach;

import com.google.common.collect.Iterables;
import java.util.Map;
import org.mailfathom.composing.Circular;
import org.mailfathom.mime.Address;

/**
 * A campaign as it is frozen. Its people are rows, each with a {@link Copy}.
 *
 * @param people how many it is to reach
 */
public record Campaign(Circular circular, String listId, String listName, int people) {
    /** What one person's mail has of its own. */
    record Copy(Address to, String language, Map<String, String> values, String ticket) {
        Copy with(Map<String, String> others) {
            return new Copy(to, language, others, ticket);
        }
    }

    /** Of the first language, with its variables as they are written. */
    String subject() {
        return Iterables.get(circular.template().languages().values(), 0).subject();
    }
}
