package org.mailfathom.mail.contacts;

import static java.util.Objects.requireNonNull;

import java.util.Collections;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.mailfathom.mail.contacts.ContactWriteResult.State;
import org.mailfathom.platform.core.Texts;

/**
 * One change to a contact book, as an action stores it.
 *
 * @param before the contact as the caller's book had it; absent for a new one, and for an id that names nobody
 * @param after what a creation or an update writes
 * @param source what a demotion restores
 */
public record ContactChange(
        Verb verb,
        @Nullable Contact before,
        @Nullable ContactData after,
        @Nullable Source source) {
    public enum Verb {
        CREATE,
        UPDATE,
        PROMOTE,
        ERASE,
        /** Undoes a creation. Unlike an erasure, it does not keep the person from being collected or imported. */
        REMOVE,
        /** Undoes a promotion. */
        DEMOTE
    }

    /** Where a contact was collected. */
    public record Source(String accountId, long emailKey) {}

    ContactChange(Verb verb, @Nullable Contact before, @Nullable ContactData after) {
        this(verb, before, after, null);
    }

    /** Returns the answer for the caller if the change cannot be made. */
    Optional<ContactWriteResult> obstacleIn(ContactBook book) {
        if (before == null) {
            return switch (verb) {
                case CREATE -> addressConflictIn(book);
                case ERASE -> Optional.empty();
                default -> Optional.of(ContactWriteResult.of(State.NOT_FOUND));
            };
        }
        boolean collected = before.origin() == Contact.Origin.COLLECTED;
        return switch (verb) {
            case CREATE, UPDATE ->
                collected ? Optional.of(ContactWriteResult.of(State.CONTACT_WAS_COLLECTED)) : addressConflictIn(book);
            case PROMOTE ->
                collected
                        ? book.findByAddress(Texts.addressKey(before.preferredAddress()))
                                .filter(holder -> holder.origin() == Contact.Origin.ASSERTED)
                                .map(ContactWriteResult::addressHeldBy)
                        : Optional.of(ContactWriteResult.of(State.ALREADY_ASSERTED));
            case ERASE, REMOVE, DEMOTE -> Optional.empty();
        };
    }

    /** Whether it holds a copy of one of these contacts, or of one of these addresses. */
    boolean mentions(Set<String> contactIds, Set<String> addressKeys) {
        return (before != null
                        && (contactIds.contains(before.contactId().value())
                                || !Collections.disjoint(
                                        addressKeys, before.data().addressKeys())))
                || (after != null && !Collections.disjoint(addressKeys, after.addressKeys()));
    }

    private Optional<ContactWriteResult> addressConflictIn(ContactBook book) {
        // An earlier release let two contacts have the two spellings of one address. Each may keep its own.
        return requireNonNull(after).addressKeys().stream()
                .filter(key -> before == null || !before.data().addressKeys().contains(key))
                .flatMap(key -> book.findByAddress(key).stream())
                .findFirst()
                .map(ContactWriteResult::addressHeldBy);
    }
}
