package org.mailfathom.contacts;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.mailfathom.database.ServerKey;
import org.mailfathom.kernel.Texts;

/**
 * One change to a book, as it can be frozen.
 *
 * @param before the contact as the caller's book had it; absent for a new one, and for an id that names nobody
 * @param after what a creation or an update writes
 */
public record BookChange(
        Verb verb, @Nullable Contact before, @Nullable Person after) {
    public enum Verb {
        CREATE,
        UPDATE,
        PROMOTE,
        ERASE
    }

    /** Why it cannot be made, if it cannot. */
    Optional<Written> obstacleIn(Book book) {
        if (before == null) {
            return verb == Verb.CREATE ? heldByAnother(book) : Optional.of(Written.of(Written.State.NOT_FOUND));
        }
        boolean collected = before.origin() == Contact.Origin.COLLECTED;
        return switch (verb) {
            case CREATE, UPDATE ->
                collected ? Optional.of(Written.of(Written.State.CONTACT_WAS_COLLECTED)) : heldByAnother(book);
            case PROMOTE ->
                !collected
                        ? Optional.of(Written.of(Written.State.ALREADY_ASSERTED))
                        : book.holderOf(Texts.caseless(before.preferredAddress()))
                                .filter(holder -> holder.origin() == Contact.Origin.ASSERTED)
                                .map(BookChange::heldBy);
            case ERASE -> Optional.empty();
        };
    }

    /** For any but an erasure. */
    Contact writeTo(Book book, ServerKey serverKey, Instant now) {
        if (before != null && after != null) {
            List<String> dropped = before.addresses().stream()
                    .filter(address -> !after.addressKeys().contains(Texts.caseless(address)))
                    .toList();
            SuppressionRows.of(book, serverKey).carryOver(dropped, List.of(after.preferredAddress()), now);
        }
        return before == null
                ? book.add(requireNonNull(after), Book.ASSERTED, null, now)
                : book.write(before.contactId(), requireNonNullElse(after, before.person()), Book.ASSERTED, now);
    }

    private Optional<Written> heldByAnother(Book book) {
        return requireNonNull(after).addressKeys().stream()
                .flatMap(key -> book.holderOf(key).stream())
                .filter(holder -> before == null || !holder.contactId().equals(before.contactId()))
                .findFirst()
                .map(BookChange::heldBy);
    }

    private static Written heldBy(Contact holder) {
        return new Written(Written.State.ADDRESS_HELD_BY_ANOTHER_CONTACT, null, holder.contactId());
    }
}
