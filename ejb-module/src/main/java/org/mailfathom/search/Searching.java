package org.mailfathom.search;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Lists;
import jakarta.ejb.Stateless;
import jakarta.ejb.TransactionAttribute;
import jakarta.ejb.TransactionAttributeType;
import jakarta.inject.Inject;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.mailfathom.access.Requires;
import org.mailfathom.database.Database;
import org.mailfathom.database.ServerKey;
import org.mailfathom.kernel.Json;
import org.mailfathom.kernel.Permission;
import org.mailfathom.kernel.Refusal;
import org.mailfathom.kernel.Room;
import org.mailfathom.mailbox.Derived;
import org.mailfathom.mailbox.Summary;
import org.mailfathom.mailbox.VisibleEmail;
import org.mailfathom.mime.ParsedMail;
import org.mailfathom.search.Finder.Inquiry;
import org.mailfathom.search.Ranking.Order;
import org.mailfathom.search.Ranking.Place;

/** Lists and searches. The index finds the emails; the database then says which may be shown, and what they are. */
@Stateless
@TransactionAttribute(TransactionAttributeType.NOT_SUPPORTED)
public class Searching {

    public enum Direction {
        NEWEST_FIRST,
        OLDEST_FIRST
    }

    public record Listed(
            List<Summary> emails,
            @Nullable String nextCursor,
            Freshness freshness,
            List<String> warnings,
            String notice) {}

    public record Match(Summary summary, List<String> snippets) {}

    public record Found(
            List<Match> matches,
            String retrievalMode,
            @Nullable String nextCursor,
            Freshness freshness,
            List<String> warnings,
            @Nullable String hint,
            String notice) {}

    private record Page<T>(List<T> items, @Nullable String nextCursor) {}

    @Inject
    Finder finder;

    @Inject
    Database database;

    @Inject
    ServerKey serverKey;

    @Requires(Permission.MAIL_READ)
    public Listed list(String queryText, Filters filters, Direction direction, int pageSize, @Nullable String cursor) {
        Order order = direction == Direction.NEWEST_FIRST ? Order.NEWEST_FIRST : Order.OLDEST_FIRST;
        return finder.ask(queryText, filters, inquiry -> {
            Page<Summary> page = page(
                    inquiry, order, Json.of(List.of(order, queryText, filters)), pageSize, cursor, keys -> Summary::of);
            return new Listed(
                    page.items(), page.nextCursor(), inquiry.freshness(), inquiry.warnings(), Summary.UNTRUSTED);
        });
    }

    @Requires(Permission.MAIL_READ)
    public Found search(String queryText, Filters filters, int resultLimit, @Nullable String cursor) {
        if (queryText.isBlank()) {
            throw Refusal.invalidArgument("queryText is blank. To see mail by filters alone, call list_emails.");
        }
        return finder.ask(queryText, filters, inquiry -> {
            Set<List<String>> phrases = inquiry.criterion()
                    .sought()
                    .flatMap(leaf -> leaf instanceof Criterion.Text text
                            ? Stream.of(text.words())
                            : Stream.<List<String>>empty())
                    .collect(toSet());
            Page<Match> page = page(
                    inquiry,
                    Order.RELEVANCE,
                    Json.of(List.of(Order.RELEVANCE, queryText, filters)),
                    resultLimit,
                    cursor,
                    keys -> matcher(keys, phrases));
            return new Found(
                    page.items(),
                    "lexical",
                    page.nextCursor(),
                    inquiry.freshness(),
                    inquiry.warnings(),
                    page.items().isEmpty() && !phrases.isEmpty()
                            ? "Every word must match, whole. Try fewer words, or join a word's forms with OR."
                            : null,
                    Summary.UNTRUSTED);
        });
    }

    private Function<VisibleEmail, Match> matcher(Set<Long> keys, Set<List<String>> phrases) {
        Map<Long, Supplier<ParsedMail>> mails =
                phrases.isEmpty() ? Map.of() : database.call(transaction -> Derived.of(transaction, keys));
        return visible -> new Match(
                Summary.of(visible),
                Optional.ofNullable(mails.get(visible.email().key()))
                        .map(mail -> Snippets.of(mail.get().body(), phrases))
                        .orElse(List.of()));
    }

    /** A page ends early where the result is full; its cursor then goes on from there. */
    private <T> Page<T> page(
            Inquiry inquiry,
            Order order,
            String purpose,
            int size,
            @Nullable String cursor,
            Function<Set<Long>, Function<VisibleEmail, T>> renderer)
            throws IOException {
        Place last = cursor == null
                ? null
                : serverKey.seal().open(purpose, cursor, Place.class).orElseThrow(Refusal::invalidCursor);
        Room room = inquiry.room();
        List<T> items = new ArrayList<>();
        while (true) {
            // One more than is wanted shows whether there is a next page.
            int asked = size - items.size() + 1;
            List<Place> hits = Ranking.page(inquiry.searcher(), inquiry.query(), order, last, asked);
            Map<Long, VisibleEmail> visible = database.call(transaction -> VisibleEmail.among(
                    transaction,
                    Lists.transform(hits, Place::key),
                    inquiry.scope().accountIds()));
            Function<VisibleEmail, T> render = renderer.apply(visible.keySet());
            for (Place hit : hits) {
                if (visible.get(hit.key()) instanceof VisibleEmail email) {
                    Optional<T> item = items.size() < size
                            ? Optional.of(render.apply(email)).filter(room::admits)
                            : Optional.empty();
                    if (item.isEmpty()) {
                        return new Page<>(items, serverKey.seal().close(purpose, requireNonNull(last)));
                    }
                    items.add(item.get());
                }
                last = hit;
            }
            if (hits.size() < asked) {
                return new Page<>(items, null);
            }
        }
    }
}
