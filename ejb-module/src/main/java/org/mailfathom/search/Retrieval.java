package org.mailfathom.search;

import jakarta.inject.Inject;
import java.util.List;
import java.util.function.Function;
import org.mailfathom.database.Database;
import org.mailfathom.kernel.Component;
import org.mailfathom.mailbox.VisibleEmail;
import org.mailfathom.query.QueryText;

/** Finds the mail that may answer a question, within the calling credential's scope. */
@Component
public final class Retrieval {
    /** {@code degraded}: a model that should have helped could not. */
    public record Retrieved(
            List<String> accountIds,
            List<VisibleEmail> emails,
            Highlights highlights,
            boolean degraded,
            Freshness freshness,
            List<String> warnings) {}

    private final Finder finder;
    private final Ranker ranker;
    private final Database database;

    @Inject
    public Retrieval(Finder finder, Ranker ranker, Database database) {
        this.finder = finder;
        this.ranker = ranker;
        this.database = database;
    }

    /** The best first. A question is all bare words: it has no operators. */
    public Retrieved forQuestion(String question, Filters filters, int most) {
        return finder.ask(QueryText.ofWordsAlone(question), filters, inquiry -> {
            Ranker.Ranked ranked = ranker.rank(inquiry, true, null);
            List<VisibleEmail> emails = new Pager<Relevance.Place>(
                            database, inquiry.scope(), ranked.relevance()::page, Relevance.Place::key)
                    .<VisibleEmail>page(null, most, email -> true, keys -> Function.identity())
                    .items();
            return new Retrieved(
                    inquiry.scope().accountIds(),
                    emails,
                    ranked.highlights(),
                    !ranked.hybrid() && ranked.backlog() != null,
                    inquiry.freshness(),
                    inquiry.warnings());
        });
    }
}
