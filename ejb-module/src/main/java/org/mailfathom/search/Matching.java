package org.mailfathom.search;

import com.google.common.collect.Lists;
import jakarta.inject.Inject;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import org.apache.lucene.search.Query;
import org.jspecify.annotations.Nullable;
import org.mailfathom.database.Database;
import org.mailfathom.kernel.Component;
import org.mailfathom.kernel.Refusal;
import org.mailfathom.mailbox.Summary;
import org.mailfathom.query.QueryText;

/** Finds all that a query matches, for those who go on to change it. */
@Component
public final class Matching {
    private static final int EXAMPLES = 5;
    private static final int TOP_SENDERS = 10;

    /** {@code hits} are oldest first, and absent where there are more than were asked for. */
    public record Found(
            int count,
            List<Hit> hits,
            Set<Long> namedFolders,
            List<Summary> examples,
            Freshness freshness,
            List<String> warnings) {
        public List<Long> keys() {
            return Lists.transform(hits, Hit::key);
        }
    }

    public record Hit(long key, long receivedAt, List<Long> folderIds) {}

    /** Some emails at a glance. */
    public record Glance(List<Counting.Group> topSenders, int senders, int starred, List<Summary> examples) {}

    private final Finder finder;
    private final Database database;

    @Inject
    public Matching(Finder finder, Database database) {
        this.finder = finder;
        this.database = database;
    }

    /** For the calling credential. What a search would only warn of is refused: {@code -in:Kept} must not match all for a typing error. */
    public Found all(String queryText, Filters filters, int most) {
        return finder.ask(QueryText.parseStrictly(queryText), filters, inquiry -> {
            inquiry.translation().unknownFolder().ifPresent(warning -> {
                throw Refusal.invalidArgument(warning + " Use a path from list_accounts.");
            });
            int count = inquiry.view().count(inquiry.query());
            return new Found(
                    count,
                    count > most ? List.of() : hitsOf(inquiry, inquiry.query()),
                    inquiry.translation().namedFolders(inquiry.criterion(), filters),
                    examples(inquiry, inquiry.query()),
                    inquiry.freshness(),
                    inquiry.warnings());
        });
    }

    /** For the server's own work: among some of an account's emails, or all. It has no examples, and no match if a folder is unknown. */
    public Found among(String accountId, String queryText, @Nullable Collection<Long> keys) {
        return finder.askWithin(List.of(accountId), QueryText.parse(queryText), Filters.NONE, inquiry -> {
            List<Hit> found = inquiry.translation().unknownFolder().isPresent()
                    ? List.of()
                    : hitsOf(
                            inquiry,
                            keys == null
                                    ? inquiry.query()
                                    : IndexQuery.both(inquiry.query(), IndexQuery.withKeys(keys)));
            return new Found(
                    found.size(),
                    found,
                    inquiry.translation().namedFolders(inquiry.criterion(), Filters.NONE),
                    List.of(),
                    inquiry.freshness(),
                    List.of());
        });
    }

    public Glance glanceAt(List<String> accountIds, Collection<Long> keys) {
        return glance(accountIds, IndexQuery.withKeys(keys));
    }

    public Glance glanceInto(String accountId, long folderId) {
        return glance(List.of(accountId), StandingQuery.inFoldersWithIds(Set.of(folderId)));
    }

    private Glance glance(List<String> accountIds, Query which) {
        return finder.askWithin(accountIds, QueryText.parse("in:anywhere"), Filters.NONE, inquiry -> {
            Query query = IndexQuery.both(inquiry.query(), which);
            var tally = new Tally<String>();
            inquiry.view()
                    .visit(
                            query,
                            List.of(EmailDocument.SENDER, EmailDocument.STANDING),
                            match -> tally.add(
                                    match.name(EmailDocument.SENDER).stream().toList(), match));
            Query starred =
                    inquiry.queryFor(QueryText.parse("in:anywhere is:starred").criterion());
            return new Glance(
                    tally.groups()
                            .sorted(Counting.LARGEST_FIRST)
                            .limit(TOP_SENDERS)
                            .toList(),
                    tally.keys().size(),
                    inquiry.view().count(IndexQuery.both(starred, which)),
                    examples(inquiry, query));
        });
    }

    private List<Summary> examples(Finder.Inquiry inquiry, Query query) throws IOException {
        return new Pager<IndexView.Dated>(
                        database,
                        inquiry.scope(),
                        (last, count) -> inquiry.view().byDate(query, true, last, count),
                        IndexView.Dated::key)
                .page(null, EXAMPLES, inquiry.room()::admits, keys -> Summary::of)
                .items();
    }

    private static List<Hit> hitsOf(Finder.Inquiry inquiry, Query query) throws IOException {
        List<Hit> found = new ArrayList<>();

        inquiry.view()
                .visit(
                        query,
                        List.of(EmailDocument.KEY, EmailDocument.RECEIVED, EmailDocument.STANDING),
                        match -> found.add(new Hit(
                                match.number(EmailDocument.KEY),
                                match.number(EmailDocument.RECEIVED),
                                match.standing().folderIds())));
        found.sort(Comparator.comparingLong(Hit::receivedAt).thenComparingLong(Hit::key));
        return found;
    }
}
