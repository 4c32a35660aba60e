package org.mailfathom.mail.search;

import com.google.common.collect.Collections2;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;
import org.apache.lucene.search.Query;
import org.jspecify.annotations.Nullable;
import org.mailfathom.mail.mailbox.Email;
import org.mailfathom.mail.mailbox.EmailContentStore;
import org.mailfathom.mail.mailbox.EmailSummary;
import org.mailfathom.mail.mailbox.StoredContent;
import org.mailfathom.mail.mailbox.VisibleEmail;
import org.mailfathom.platform.core.ResultBudget;
import org.mailfathom.platform.database.Database;
import org.mailfathom.platform.search.HitPager;
import org.mailfathom.platform.search.SearchRanker;
import org.mailfathom.platform.search.index.IndexHit;
import org.mailfathom.platform.search.index.SearchIndexReader;

/** A query that is ready to run in one view of the index, and what an answer has to say about it. */
record PreparedMailQuery(
        Database database,
        EmailContentStore contents,
        SearchIndexReader view,
        Query query,
        MailQueryTranslator translation,
        MailSearchScope scope,
        SearchRanker.Search search,
        MirrorFreshness freshness,
        List<String> warnings) {
    /** What is left of a result beside the warnings. */
    ResultBudget budget() {
        ResultBudget budget = ResultBudget.ofOneResult();
        budget.spend(warnings);
        return budget;
    }

    /** Pages through hits, and checks each against the database. */
    <H extends IndexHit> HitPager<H, VisibleEmail> pager(HitPager.Hits<H> hits) {
        return new HitPager<>(
                database, hits, (transaction, keys) -> VisibleEmail.among(transaction, keys, scope.accountIds()));
    }

    HitPager.Page<EmailSummary, SearchIndexReader.DatedHit> summariesByDate(
            Query which, boolean newestFirst, SearchIndexReader.@Nullable DatedHit after, int size) throws IOException {
        HitPager<SearchIndexReader.DatedHit, VisibleEmail> pager =
                pager((last, count) -> view.byDate(which, newestFirst, last, count));
        return pager.page(after, size, budget()::trySpend, emails -> {
            Function<Email, StoredContent> stored = contentOf(emails);
            return visible -> EmailSummary.of(visible, stored.apply(visible.email()));
        });
    }

    /** Reads the content of a page's emails together. Each is unpacked only when it is asked for. */
    Function<Email, StoredContent> contentOf(Collection<VisibleEmail> emails) {
        return contents.ofEach(database, Collections2.transform(emails, VisibleEmail::email));
    }
}
