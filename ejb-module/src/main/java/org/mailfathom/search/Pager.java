package org.mailfathom.search;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;
import org.mailfathom.database.Database;
import org.mailfathom.database.Transaction;
import org.mailfathom.mailbox.VisibleEmail;

/**
 * Fills one page from the index's hits. The database says which of them may be shown.
 *
 * @param <P> a hit, and all that it takes to find what comes after it
 */
record Pager<P>(Database database, Scope scope, Hits<P> hits, ToLongFunction<P> keyOf) {
    interface Hits<P> {
        List<P> after(@Nullable P last, int count) throws IOException;
    }

    /** {@code last} is where to go on, if there is more. */
    record Page<T, P>(List<T> items, Optional<P> last) {}

    /** A page ends early where the room is full. The renderer is first given the keys of all that it may be asked for. */
    <T> Page<T, P> page(
            @Nullable P after, int size, Predicate<T> room, Function<Set<Long>, Function<VisibleEmail, T>> renderer) {
        // One transaction serves the renderer too: to begin one costs as much as a query.
        return database.call(transaction -> {
            try {
                return fill(transaction, after, size, room, renderer);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    private <T> Page<T, P> fill(
            Transaction transaction,
            @Nullable P after,
            int size,
            Predicate<T> room,
            Function<Set<Long>, Function<VisibleEmail, T>> renderer)
            throws IOException {
        P last = after;
        List<T> items = new ArrayList<>();
        while (true) {
            // One more than is wanted shows whether there is a next page.
            int asked = size - items.size() + 1;
            List<P> found = hits.after(last, asked);
            Map<Long, VisibleEmail> visible = VisibleEmail.among(
                    transaction, found.stream().map(keyOf::applyAsLong).toList(), scope.accountIds());
            Function<VisibleEmail, T> render = renderer.apply(visible.keySet());
            for (P hit : found) {
                if (visible.get(keyOf.applyAsLong(hit)) instanceof VisibleEmail email) {
                    Optional<T> item = items.size() < size
                            ? Optional.of(render.apply(email)).filter(room)
                            : Optional.empty();
                    if (item.isEmpty()) {
                        return new Page<>(items, Optional.of(requireNonNull(last)));
                    }
                    items.add(item.get());
                }
                last = hit;
            }
            if (found.size() < asked) {
                return new Page<>(items, Optional.empty());
            }
        }
    }
}
