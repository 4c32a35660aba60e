package org.mailfathom.contacts;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static org.mailfathom.kernel.Permission.ADMIN_AUDIT_READ;
import static org.mailfathom.kernel.Permission.ADMIN_ERASE;
import static org.mailfathom.kernel.Permission.ADMIN_OPERATE;
import static org.mailfathom.kernel.Permission.CONTACTS_READ;
import static org.mailfathom.kernel.Permission.CONTACTS_WRITE;

import jakarta.ejb.Stateless;
import jakarta.ejb.TransactionAttribute;
import jakarta.ejb.TransactionAttributeType;
import jakarta.inject.Inject;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.mailfathom.access.Caller;
import org.mailfathom.access.Grant;
import org.mailfathom.access.RateLimits;
import org.mailfathom.access.Requires;
import org.mailfathom.config.CredentialSettings.Review;
import org.mailfathom.config.Settings;
import org.mailfathom.contacts.Written.State;
import org.mailfathom.database.Database;
import org.mailfathom.database.ServerKey;
import org.mailfathom.database.Transaction;
import org.mailfathom.kernel.ContactId;
import org.mailfathom.kernel.Refusal;
import org.mailfathom.kernel.Room;
import org.mailfathom.kernel.Surface;
import org.mailfathom.kernel.Texts;
import org.mailfathom.mailbox.Summary;

/**
 * The contact book, for both surfaces. An MCP credential has its member's book and no other; an admin credential may
 * name a member, and otherwise has the owner's.
 */
@Stateless
@TransactionAttribute(TransactionAttributeType.NOT_SUPPORTED)
public class Contacts {

    public record Page(
            List<Contact> contacts,
            @Nullable String nextCursor,
            @Nullable String notice) {}

    public record Found(@Nullable Contact contact, @Nullable String notice) {}

    public record Export(@Nullable Contact contact, Instant producedAt) {}

    public record Erased(boolean wasHeld, int addressesErased) {}

    @Inject
    Settings settings;

    @Inject
    Database database;

    @Inject
    Erasures erasures;

    @Inject
    ServerKey serverKey;

    @Inject
    RateLimits rateLimits;

    @Inject
    Clock clock;

    /** By name. The cursor is a place in that order, and stays good when the search or the origin changes. */
    @Requires({CONTACTS_READ, ADMIN_AUDIT_READ})
    public Page list(
            @Nullable String member,
            String search,
            Contact.@Nullable Origin origin,
            int pageSize,
            @Nullable String cursor) {
        Book.After after = cursor == null
                ? new Book.After("", "")
                : serverKey.seal().open("contacts", cursor, Book.After.class).orElseThrow(Refusal::invalidCursor);
        List<Contact> found = with(member, book -> book.list(Texts.caseless(search), origin, after, pageSize + 1));
        List<Contact> page = found.subList(0, Math.min(found.size(), pageSize));
        if (Caller.credential().surface() == Surface.MCP) {
            // The cursor holds a name, which may be a long one.
            page = new Room(Room.ofOneResult().left() - 1_500).take(page);
        }
        String next = page.size() < found.size()
                ? serverKey
                        .seal()
                        .close(
                                "contacts",
                                new Book.After(
                                        Texts.caseless(page.getLast().displayName()),
                                        page.getLast().contactId().value()))
                : null;
        return new Page(page, next, notice(page.stream()));
    }

    @Requires({CONTACTS_READ, ADMIN_AUDIT_READ})
    public Found get(@Nullable String member, @Nullable ContactId id, @Nullable String address) {
        if ((id == null) == (address == null)) {
            throw Refusal.invalidArgument("Give either contactId or address, and not both.");
        }
        Optional<Contact> contact = with(
                member,
                book -> id != null ? book.find(id) : book.holderOf(Person.keyOf("address", requireNonNull(address))));
        return new Found(contact.orElse(null), notice(contact.stream()));
    }

    /** For the admin surface alone: it answers a person's request for their data. */
    @Requires(ADMIN_AUDIT_READ)
    public Export export(@Nullable String member, ContactId id) {
        return new Export(with(member, book -> book.find(id)).orElse(null), clock.instant());
    }

    @Requires({CONTACTS_WRITE, ADMIN_OPERATE})
    public Written create(@Nullable String member, Person person) {
        mayChangeUnreviewed();
        return with(
                member,
                book -> heldByAnother(book.locked(), person, null)
                        .orElseGet(() -> new Written(
                                State.WRITTEN, book.add(person, Book.ASSERTED, null, clock.instant()), null)));
    }

    @Requires({CONTACTS_WRITE, ADMIN_OPERATE})
    public Written update(@Nullable String member, ContactId id, Person.Amendment amendment) {
        mayChangeUnreviewed();
        Grant grant = Caller.credential().grant();
        // What an amendment leaves out comes from the book, and writing confers no reading.
        boolean mayBeShown = grant.holds(CONTACTS_READ)
                || grant.holds(ADMIN_AUDIT_READ)
                || Stream.of(
                                amendment.displayName(),
                                amendment.addresses(),
                                amendment.preferredAddress(),
                                amendment.note())
                        .allMatch(Objects::nonNull);
        return with(member, book -> {
            Contact before = book.locked().find(id).orElse(null);
            if (before == null || before.origin() == Contact.Origin.COLLECTED) {
                return Written.of(before == null ? State.NOT_FOUND : State.CONTACT_WAS_COLLECTED);
            }
            Person person = amendment.applyTo(before.person());
            return heldByAnother(book, person, id).orElseGet(() -> {
                Contact after = book.write(id, person, Book.ASSERTED, clock.instant());
                return new Written(State.WRITTEN, mayBeShown ? after : null, null);
            });
        });
    }

    @Requires({CONTACTS_WRITE, ADMIN_OPERATE})
    public Written promote(@Nullable String member, ContactId id) {
        mayChangeUnreviewed();
        return with(member, book -> {
            Contact contact = book.locked().find(id).orElse(null);
            if (contact == null || contact.origin() == Contact.Origin.ASSERTED) {
                return Written.of(contact == null ? State.NOT_FOUND : State.ALREADY_ASSERTED);
            }
            Contact holder =
                    book.holderOf(Texts.caseless(contact.preferredAddress())).orElseThrow();
            if (holder.origin() == Contact.Origin.ASSERTED) {
                return new Written(State.ADDRESS_HELD_BY_ANOTHER_CONTACT, null, holder.contactId());
            }
            book.write(id, contact.person(), Book.ASSERTED, clock.instant());
            return Written.of(State.WRITTEN);
        });
    }

    /** For good, and it touches no mail. */
    @Requires({CONTACTS_WRITE, ADMIN_ERASE})
    public Erased erase(@Nullable String member, ContactId id) {
        requireNoReview(Review.ALL, Review.IRREVERSIBLE);
        return with(member, book -> {
            List<String> keys = book.locked()
                    .find(id)
                    .map(contact -> contact.person().addressKeys())
                    .orElse(List.of());
            erasures.erase(book, keys);
            return new Erased(!keys.isEmpty(), keys.size());
        });
    }

    /** Gives how many there were. Each has one address. */
    @Requires(ADMIN_ERASE)
    public int eraseCollected(@Nullable String member) {
        return with(member, book -> {
            List<String> keys = book.locked().collectedAddressKeys();
            erasures.erase(book, keys);
            return keys.size();
        });
    }

    private static Optional<Written> heldByAnother(Book book, Person person, @Nullable ContactId own) {
        return person.addressKeys().stream()
                .flatMap(key -> book.holderOf(key).stream())
                .map(Contact::contactId)
                .filter(holder -> !holder.equals(own))
                .findFirst()
                .map(holder -> new Written(State.ADDRESS_HELD_BY_ANOTHER_CONTACT, null, holder));
    }

    /** One change can be put right. So many that nobody could follow them are for a person, too. */
    private void mayChangeUnreviewed() {
        requireNoReview(Review.ALL);
        if (!rateLimits.countUnreviewedChange(Caller.credential())) {
            requireNoReview(Review.IRREVERSIBLE);
        }
    }

    /** A change that must wait for a person is not made: there is nowhere for a person to approve it. */
    private static void requireNoReview(Review... waiting) {
        if (List.of(waiting).contains(Caller.credential().review())) {
            throw Refusal.reviewRequired(
                    "Nothing was changed: under this credential, that is for a person to do. Ask the owner to do it with mfctl contact.");
        }
    }

    private static @Nullable String notice(Stream<Contact> contacts) {
        return contacts.anyMatch(contact -> contact.origin() == Contact.Origin.COLLECTED) ? Summary.UNTRUSTED : null;
    }

    private <T> T with(@Nullable String member, Function<Book, T> work) {
        Caller.Credential caller = Caller.credential();
        String owner = requireNonNullElse(member, caller.member());
        return database.call(transaction -> bookOf(owner, caller, transaction).map(work))
                .orElseThrow(() ->
                        Refusal.invalidArgument("No such member. Name one whose account this credential reaches."));
    }

    private Optional<Book> bookOf(String member, Caller.Credential caller, Transaction transaction) {
        Grant grant = caller.grant();
        if (caller.surface() == Surface.ADMIN && !grant.narrowed()) {
            // Also members and accounts that have left the configuration: what is held must stay within reach of
            // erasure.
            List<String> accounts = transaction.list("select id from account", row -> row.getString(1));
            return transaction.first(
                    "select name from member where name = ?",
                    row -> new Book(transaction, member, accounts, false),
                    member);
        }
        boolean reachable = caller.surface() == Surface.MCP
                ? member.equals(caller.member())
                : grant.accounts().stream()
                        .anyMatch(id -> settings.account(id).member().equals(member));
        return Optional.of(new Book(transaction, member, grant.accounts(), grant.narrowed()))
                .filter(unused -> reachable);
    }
}
