package org.mailfathom.review;

import com.google.common.collect.Multiset;
import com.google.common.collect.Multisets;
import java.util.List;

/** Why so many of an action's items were not completed. */
public record Remark(String code, int count, String reason) {
    private static final int MOST = 12;

    static List<Remark> of(Multiset<Setback> causes) {
        return Multisets.copyHighestCountFirst(causes).entrySet().stream()
                .limit(MOST)
                .map(cause -> new Remark(
                        cause.getElement().code(),
                        cause.getCount(),
                        cause.getElement().reason()))
                .toList();
    }
}
