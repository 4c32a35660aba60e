package org.mailfathom.review;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How far an action in steps has got.
 *
 * @param chunk the number of the first that is not done
 * @param failure the first cause for which an item failed, or became unknown
 */
record Steps(
        int chunk,
        int chunks,
        List<Remark> remarks,
        @Nullable Setback failure) {}
