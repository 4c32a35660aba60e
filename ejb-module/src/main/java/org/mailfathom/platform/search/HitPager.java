package org.mailfathom.platform.search;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.mailfathom.platform.database.Database;
import org.mailfathom.platform.database.Transaction;
import org.mailfathom.platform.search.index.IndexHit;

/**
 * Fills one page from the index's hits. The database says which of them may be shown.
 *
 * @param visible reads those of some documents that the caller may see, by their keys
 * @param <H> a hit
 * @param <D> a document as the database has it
 */
public record HitPager<H extends IndexHit, D>(
        Database database, Hits<H> hits, BiFunction<Transaction, List<Long>, Map<Long, D>> visible) {
    public interface Hits<H> {
        List<H> after(@Nullable H last, int count) throws IOException;
    }

    /** {@code last} is where to go on, if there is more. */
    public record Page<T, H>(List<T> items, Optional<H> last) {}

    /** A page ends early at an item that does not fit. The renderer is first given all that it may be asked for. */
    public <T> Page<T, H> page(
            @Nullable H after, int size, Predicate<T> fits, Function<Collection<D>, Function<D, T>> renderer)
            throws IOException {
        H last = after;
        List<T> items = new ArrayList<>();
        while (true) {
            // One more than is wanted shows whether there is a next page.
            int asked = size - items.size() + 1;
            // Outside the transaction, since the index may be on another machine.
            List<H> found = hits.after(last, asked);
            int passed = database.call(transaction -> {
                // One transaction serves the renderer too: to begin one costs as much as a query.
                Map<Long, D> documents = visible.apply(
                        transaction, found.stream().map(IndexHit::key).toList());
                Function<D, T> render = renderer.apply(documents.values());
                for (int at = 0; at < found.size(); at++) {
                    D document = documents.get(found.get(at).key());
                    if (document != null) {
                        Optional<T> item = items.size() < size
                                ? Optional.of(render.apply(document)).filter(fits)
                                : Optional.empty();
                        if (item.isEmpty()) {
                            return at;
                        }
                        items.add(item.get());
                    }
                }
                return found.size();
            });
            last = passed > 0 ? found.get(passed - 1) : last;
            if (passed < found.size()) {
                return new Page<>(items, Optional.of(requireNonNull(last)));
            }
            if (found.size() < asked) {
                return new Page<>(items, Optional.empty());
            }
        }
    }
}
