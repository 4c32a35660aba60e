package org.mailfathom.platform.search.query;

import static java.util.Objects.requireNonNull;

import com.google.common.base.CharMatcher;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.mailfathom.platform.search.words.JoinedNumber;

/** Brings the bare words of a query together that may be the groups of one number, as those of an IBAN are. */
final class NumberGrouper {
    private NumberGrouper() {}

    /** Takes parts that must all match, and gives the same with a {@link SearchQueryNode.GroupedNumber} for each such row. */
    static List<SearchQueryNode> grouped(List<SearchQueryNode> parts) {
        var line = new StringBuilder();
        NavigableMap<Integer, Integer> partsByOffset = new TreeMap<>();
        for (SearchQueryNode part : parts) {
            partsByOffset.put(line.length(), partsByOffset.size());
            // No number reaches across a semicolon.
            line.append(
                            part instanceof SearchQueryNode.Text text && text.binding() == SearchQueryNode.Binding.BARE
                                    ? text.typed()
                                    : ";")
                    .append(' ');
        }
        List<SearchQueryNode> grouped = new ArrayList<>();
        int next = 0;
        for (JoinedNumber number : JoinedNumber.inQuery(line.toString())) {
            Map.Entry<Integer, Integer> start = requireNonNull(partsByOffset.floorEntry(number.start()));
            int first = start.getValue();
            int last =
                    requireNonNull(partsByOffset.floorEntry(number.end() - 1)).getValue();
            if (first >= next && last > first) {
                List<SearchQueryNode> groups = parts.subList(first, last + 1);
                // Capitals in front may be a word of their own, as in TEL 030 123456.
                if (CharMatcher.inRange('A', 'Z')
                        .matchesAllOf(line.substring(number.start(), line.indexOf(" ", number.start())))) {
                    groups = Stream.concat(
                                    Stream.of(parts.get(first)), grouped(parts.subList(first + 1, last + 1)).stream())
                            .toList();
                }
                grouped.addAll(parts.subList(next, first));
                grouped.add(new SearchQueryNode.GroupedNumber(
                        groups, line.substring(start.getKey(), line.indexOf(" ", number.end()))));
                next = last + 1;
            }
        }
        grouped.addAll(parts.subList(next, parts.size()));
        return grouped;
    }
}
