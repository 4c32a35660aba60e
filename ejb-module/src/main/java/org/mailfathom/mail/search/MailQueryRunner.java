package org.mailfathom.mail.search;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Streams;
import jakarta.inject.Inject;
import java.io.IOException;
import java.time.Clock;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.lucene.search.Query;
import org.mailfathom.mail.config.MailScope;
import org.mailfathom.mail.config.MailSettings;
import org.mailfathom.mail.mailbox.EmailContentStore;
import org.mailfathom.mail.query.MailQueryParser;
import org.mailfathom.platform.config.Settings;
import org.mailfathom.platform.core.Component;
import org.mailfathom.platform.database.Database;
import org.mailfathom.platform.search.SearchLoadMonitor;
import org.mailfathom.platform.search.SearchRanker;
import org.mailfathom.platform.search.query.ParsedQuery;

/** Runs a query against mail's index, within a caller's scope. Lists, searches and counts all begin here. */
@Component
public final class MailQueryRunner {
    interface Answer<T> {
        T to(PreparedMailQuery prepared) throws IOException;
    }

    @Inject
    EmailContentStore contents;

    @Inject
    Settings settings;

    @Inject
    Database database;

    @Inject
    EmailDocumentType type;

    @Inject
    MailIndexer indexer;

    @Inject
    MailSearchScopes scopes;

    @Inject
    SearchLoadMonitor load;

    @Inject
    CategoryPins pins;

    @Inject
    Clock clock;

    /** For the calling credential. */
    <T> T run(ParsedQuery parsed, EmailFilters filters, Answer<T> answer) {
        return load.duringSearch(() -> answer(MailScope.ofCaller(), parsed, filters, answer));
    }

    /** For the server's own work, and for a member. */
    <T> T runWithin(List<String> accountIds, String queryText, Answer<T> answer) {
        return answer(new MailScope(accountIds, true), MailQueryParser.parse(queryText), EmailFilters.NONE, answer);
    }

    private <T> T answer(MailScope reach, ParsedQuery parsed, EmailFilters filters, Answer<T> answer) {
        MailSettings mail = MailSettings.of(settings);
        MailSearchScope scope = database.call(transaction -> scopes.of(transaction, reach.stillIn(mail), filters));
        Set<String> ownAddresses = scope.accountIds().stream()
                .flatMap(id -> mail.account(id).ownAddresses().stream())
                .collect(toSet());
        ZonedDateTime now = clock.instant().atZone(settings.server().timeZone());
        return indexer.index().read(reader -> {
            var translation = new MailQueryTranslator(scope, ownAddresses, now, reader, pins);
            Query query = translation.of(parsed.criterion(), filters);
            var search = new SearchRanker.Search(
                    type,
                    reader,
                    scope.within(scope.folders()),
                    parsed.criterion(),
                    node -> translation.of(node, filters));
            List<String> warnings = Streams.concat(
                            accountProblems(scope), parsed.warnings().stream(), translation.warnings().stream())
                    .limit(SearchRanker.MAX_WARNINGS)
                    .toList();
            return answer.to(new PreparedMailQuery(
                    database, contents, reader, query, translation, scope, search, scope.freshness(), warnings));
        });
    }

    /** Without these, an account that cannot be mirrored would look like one with no such mail. */
    private static Stream<String> accountProblems(MailSearchScope scope) {
        return scope.accounts().stream()
                .filter(account -> !account.problems().isEmpty())
                .map(account -> "The account " + account.id()
                        + " has a problem, so mail may be missing. list_accounts says which.");
    }
}
