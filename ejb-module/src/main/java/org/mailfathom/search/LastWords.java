package org.mailfathom.search;

import java.io.IOException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BinaryOperator;
import org.apache.lucene.search.Query;

/**
 * The newest email of each thread, by who wrote it.
 *
 * @param theirs the keys of those from somebody else that are not bulk or automatic
 * @param mine the keys of those from the owner
 */
record LastWords(List<Long> theirs, List<Long> mine) {

    private record Newest(long key, long receivedAt, boolean mine, boolean automatic) {}

    static LastWords among(IndexView view, Query emails, Set<String> ownAddresses) throws IOException {
        Map<Long, Newest> byThread = new HashMap<>();
        Comparator<Newest> byTime = Comparator.comparingLong(Newest::receivedAt).thenComparingLong(Newest::key);
        view.visit(
                emails,
                List.of(
                        EmailDocument.KEY,
                        EmailDocument.THREAD,
                        EmailDocument.RECEIVED,
                        EmailDocument.SENDER,
                        EmailDocument.AUTOMATIC),
                match -> byThread.merge(
                        match.number(EmailDocument.THREAD),
                        new Newest(
                                match.number(EmailDocument.KEY),
                                match.number(EmailDocument.RECEIVED),
                                match.name(EmailDocument.SENDER)
                                        .filter(ownAddresses::contains)
                                        .isPresent(),
                                match.number(EmailDocument.AUTOMATIC) == 1),
                        BinaryOperator.maxBy(byTime)));
        return new LastWords(
                byThread.values().stream()
                        .filter(last -> !last.mine() && !last.automatic())
                        .map(Newest::key)
                        .toList(),
                byThread.values().stream().filter(Newest::mine).map(Newest::key).toList());
    }
}
