package org.mailfathom.mail.search;

import jakarta.inject.Inject;
import java.util.List;
import java.util.function.Function;
import org.mailfathom.mail.mailbox.VisibleEmail;
import org.mailfathom.platform.core.Component;
import org.mailfathom.platform.search.QueryHighlighter;
import org.mailfathom.platform.search.SearchRanker;
import org.mailfathom.platform.search.query.QueryGrammar;

/** Finds the mail that may answer a question, within the calling credential's scope. */
@Component
public final class EmailRetriever {
    /** {@code degraded}: a model that should have helped could not. */
    public record Retrieved(
            List<String> accountIds,
            List<VisibleEmail> emails,
            QueryHighlighter highlighter,
            boolean degraded,
            MirrorFreshness freshness,
            List<String> warnings) {}

    @Inject
    MailQueryRunner runner;

    @Inject
    SearchRanker ranker;

    /** The best first. A question is all bare words: it has no operators. */
    public Retrieved forQuestion(String question, EmailFilters filters, int limit) {
        return runner.run(QueryGrammar.parseAsWords(question), filters, prepared -> {
            SearchRanker.Ranked ranked = ranker.rank(prepared.search(), true, null);
            List<VisibleEmail> emails = prepared.pager(ranked.ranking()::page)
                    .<VisibleEmail>page(null, limit, email -> true, all -> Function.identity())
                    .items();
            return new Retrieved(
                    prepared.scope().accountIds(),
                    emails,
                    ranked.highlighter(),
                    !ranked.hybrid() && ranked.backlog() != null,
                    prepared.freshness(),
                    prepared.warnings());
        });
    }
}
