package org.mailfathom.search;

import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.BinaryOperator;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.Query;

/**
 * The newest email of each thread, by who wrote it.
 *
 * @param theirs the keys of those from somebody else that are not bulk or automatic
 * @param mine the keys of those from the owner
 */
@SuppressWarnings("ArrayRecordComponent")
record LastWords(long[] theirs, long[] mine) {

    private record Newest(long key, long receivedAt, boolean mine, boolean automatic) {}

    static LastWords among(IndexSearcher searcher, Query emails, Set<String> ownAddresses) {
        Map<Long, Newest> byThread = new HashMap<>();
        Comparator<Newest> byTime = Comparator.comparingLong(Newest::receivedAt).thenComparingLong(Newest::key);
        Matches.visit(
                searcher,
                emails,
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
                        .mapToLong(Newest::key)
                        .toArray(),
                byThread.values().stream()
                        .filter(Newest::mine)
                        .mapToLong(Newest::key)
                        .toArray());
    }
}
