package org.mailfathom.mail.search;

import com.fasterxml.jackson.annotation.JsonValue;
import jakarta.ejb.Stateless;
import jakarta.ejb.TransactionAttribute;
import jakarta.ejb.TransactionAttributeType;
import jakarta.inject.Inject;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.mailfathom.mail.MailPermissions;
import org.mailfathom.mail.mailbox.Email;
import org.mailfathom.mail.mailbox.EmailSummary;
import org.mailfathom.mail.mailbox.StoredContent;
import org.mailfathom.mail.mailbox.VisibleEmail;
import org.mailfathom.mail.mime.ParsedMail;
import org.mailfathom.mail.query.MailQueryParser;
import org.mailfathom.mail.reading.AttachmentTextStore;
import org.mailfathom.platform.access.Requires;
import org.mailfathom.platform.core.Json;
import org.mailfathom.platform.core.Refusal;
import org.mailfathom.platform.core.ResultBudget;
import org.mailfathom.platform.core.Texts;
import org.mailfathom.platform.database.ServerKey;
import org.mailfathom.platform.search.HitPager;
import org.mailfathom.platform.search.QueryHighlighter;
import org.mailfathom.platform.search.SearchCursor;
import org.mailfathom.platform.search.SearchRanker;
import org.mailfathom.platform.search.index.HybridRanking;
import org.mailfathom.platform.search.index.SearchIndexReader;

/** Lists and searches. The index finds the emails; the database then says which may be shown, and what they are. It takes no transaction, since it waits for the index and the model. */
@Stateless
@TransactionAttribute(TransactionAttributeType.NOT_SUPPORTED)
public class EmailSearch {
    public enum Direction {
        NEWEST_FIRST,
        OLDEST_FIRST
    }

    public enum Mode {
        HYBRID,
        LEXICAL;

        @JsonValue
        public String word() {
            return Texts.word(this);
        }
    }

    public record Listed(
            List<EmailSummary> emails,
            @Nullable String nextCursor,
            MirrorFreshness freshness,
            List<String> warnings,
            String notice) {}

    /** {@code embeddingBacklog} counts the emails in scope that can be found only by their words as yet. */
    public record Found(
            List<EmailMatch> matches,
            Mode retrievalMode,
            @Nullable Integer embeddingBacklog,
            @Nullable String nextCursor,
            MirrorFreshness freshness,
            List<String> warnings,
            @Nullable String hint,
            String notice) {}

    @Inject
    AttachmentTextStore texts;

    @Inject
    MailQueryRunner runner;

    @Inject
    SearchRanker ranker;

    @Inject
    ServerKey serverKey;

    /** Every word must match. */
    @Requires(MailPermissions.MAIL_READ)
    public Listed list(
            String queryText, EmailFilters filters, Direction direction, int pageSize, @Nullable String cursor) {
        String purpose = Json.of(List.of(direction, queryText, filters));
        SearchIndexReader.DatedHit after = cursor == null
                ? null
                : serverKey
                        .cipher()
                        .open(purpose, cursor, SearchIndexReader.DatedHit.class)
                        .orElseThrow(Refusal::invalidCursor);
        return runner.run(MailQueryParser.parse(queryText), filters, prepared -> {
            HitPager.Page<EmailSummary, SearchIndexReader.DatedHit> page =
                    prepared.summariesByDate(prepared.query(), direction == Direction.NEWEST_FIRST, after, pageSize);
            return new Listed(
                    page.items(),
                    page.last()
                            .map(last -> serverKey.cipher().seal(purpose, last))
                            .orElse(null),
                    prepared.freshness(),
                    prepared.warnings(),
                    EmailSummary.UNTRUSTED);
        });
    }

    /** Bare words rank, and need not all match. */
    @Requires(MailPermissions.MAIL_READ)
    public Found search(String queryText, EmailFilters filters, Mode mode, int resultLimit, @Nullable String cursor) {
        if (queryText.isBlank()) {
            throw Refusal.invalidArgument("queryText is blank. To see mail by filters alone, call list_emails.");
        }
        String purpose = Json.of(List.of(mode, queryText, filters));
        SearchCursor after = SearchCursor.open(serverKey.cipher(), purpose, cursor);
        return runner.run(MailQueryParser.parse(queryText), filters, prepared -> {
            SearchRanker.Ranked ranked = ranker.rank(prepared.search(), mode == Mode.HYBRID, after);
            ResultBudget budget = prepared.budget();
            budget.spend(ranked.warnings());
            budget = new ResultBudget(budget.remaining() - ranked.cursorLength());
            HitPager.Page<EmailMatch, HybridRanking.RankedHit> page = prepared.pager(ranked.ranking()::page)
                    .page(
                            after == null ? null : after.last(),
                            resultLimit,
                            budget::trySpend,
                            emails -> matcher(prepared.contentOf(emails), ranked.highlighter()));
            return new Found(
                    page.items(),
                    ranked.hybrid() ? Mode.HYBRID : Mode.LEXICAL,
                    ranked.backlog(),
                    page.last()
                            .map(last -> ranked.cursorAt(last).seal(serverKey.cipher(), purpose))
                            .orElse(null),
                    prepared.freshness(),
                    Stream.concat(prepared.warnings().stream(), ranked.warnings().stream())
                            .toList(),
                    page.items().isEmpty()
                                    && after == null
                                    && !ranked.highlighter().isEmpty()
                            ? "Nothing is like that. Try other words, or fewer quotes, operators and filters."
                            : null,
                    EmailSummary.UNTRUSTED);
        });
    }

    private Function<VisibleEmail, EmailMatch> matcher(
            Function<Email, StoredContent> stored, QueryHighlighter highlighter) {
        return visible -> {
            StoredContent content = stored.apply(visible.email());
            EmailSummary summary = EmailSummary.of(visible, content);
            if (highlighter.isEmpty()) {
                return new EmailMatch(summary, List.of(), List.of());
            }
            ParsedMail mail = content.parsed();
            return EmailMatch.of(summary, mail, texts.indexed(visible.email().key(), mail), highlighter);
        };
    }
}
