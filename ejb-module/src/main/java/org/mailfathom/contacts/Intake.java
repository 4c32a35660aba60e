package org.mailfathom.contacts;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Collections2;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Takes the people of a file into a book. Whoever is there already stays exactly as they are, and only joins the list. */
record Intake(Book book, Erasures erasures) {
    enum Fate {
        NEW,
        EXISTS,
        ERASED
    }

    /** In the order of the people. */
    List<Fate> judge(List<Person> people) {
        List<String> keys =
                people.stream().flatMap(person -> person.addressKeys().stream()).toList();
        Map<String, Book.Holder> holders = book.holdersOf(keys);
        Set<String> erased = erasures.erasedAmong(book, keys);
        return people.stream()
                .map(person -> person.addressKeys().stream().anyMatch(holders::containsKey)
                        ? Fate.EXISTS
                        : Collections.disjoint(erased, person.addressKeys()) ? Fate.NEW : Fate.ERASED)
                .toList();
    }

    /** Under the book's lock. */
    List<Fate> takeIn(List<Person> people, @Nullable String listId, Instant now) {
        List<Fate> fates = judge(people);
        IntStream.range(0, people.size())
                .filter(at -> fates.get(at) == Fate.NEW)
                .forEach(at -> book.enter(people.get(at), now));
        if (listId != null) {
            Map<String, Book.Holder> holders = book.holdersOf(people.stream()
                    .flatMap(person -> person.addressKeys().stream())
                    .toList());
            Set<Book.Holder> joining = people.stream()
                    .flatMap(person -> person.addressKeys().stream()
                            .map(holders::get)
                            .filter(Objects::nonNull)
                            .min(Comparator.comparing(Book.Holder::collected))
                            .stream())
                    .collect(toSet());
            // Only an entered contact can be on a list.
            joining.stream()
                    .filter(Book.Holder::collected)
                    .forEach(holder -> book.write(
                            holder.id(), book.find(holder.id()).orElseThrow().person(), Book.ASSERTED, now));
            book.lists().add(listId, Collections2.transform(joining, Book.Holder::id));
        }
        return fates;
    }
}
