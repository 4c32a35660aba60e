package org.mailfathom.organize;

import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.mailfathom.kernel.EmailId;
import org.mailfathom.review.Showing;
import org.mailfathom.search.Selection;

/**
 * The emails that a change is asked for.
 *
 * @param accounts those that it may reach
 * @param namedFolders those in which they were looked for by name
 * @param byId each was named by itself
 * @param only where that is just one
 * @param origin how they were chosen, for a person
 */
public record Batch(
        List<String> accounts,
        List<Long> keys,
        Set<Long> namedFolders,
        @Nullable Selection selection,
        boolean byId,
        @Nullable EmailId only,
        List<Showing.Fact> origin) {
    /** Those that a rule or the spam filter has picked. */
    public static Batch picked(String accountId, List<Long> keys, Set<Long> namedFolders, List<Showing.Fact> origin) {
        return new Batch(List.of(accountId), keys, namedFolders, null, false, null, origin);
    }
}
