package org.mailfathom.mail.contacts;

import static java.util.Objects.requireNonNull;
import static org.mailfathom.mail.MailPermissions.CONTACTS_READ;
import static org.mailfathom.mail.MailPermissions.CONTACTS_WRITE;
import static org.mailfathom.platform.core.AdminPermissions.ADMIN_AUDIT_READ;
import static org.mailfathom.platform.core.AdminPermissions.ADMIN_ERASE;
import static org.mailfathom.platform.core.AdminPermissions.ADMIN_OPERATE;

import jakarta.ejb.Stateless;
import jakarta.inject.Inject;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.mailfathom.mail.ContactId;
import org.mailfathom.mail.contacts.ContactBook.Position;
import org.mailfathom.mail.contacts.ContactChange.Verb;
import org.mailfathom.mail.contacts.ContactWriteResult.State;
import org.mailfathom.mail.mailbox.EmailSummary;
import org.mailfathom.platform.access.Caller;
import org.mailfathom.platform.access.Grant;
import org.mailfathom.platform.access.Requires;
import org.mailfathom.platform.actions.ActionEngine;
import org.mailfathom.platform.actions.ActionReport;
import org.mailfathom.platform.core.ApiSurface;
import org.mailfathom.platform.core.Refusal;
import org.mailfathom.platform.core.ResultBudget;
import org.mailfathom.platform.core.Texts;
import org.mailfathom.platform.database.ServerKey;

/**
 * Reads and changes a contact book. An MCP credential has only its member's book. An admin credential may name a member,
 * and otherwise has the owner's.
 */
@Stateless
public class Contacts {
    private static final String CURSOR_PURPOSE = "contacts";

    /** Characters of a result that are kept free for a cursor, which holds a name. */
    static final int CURSOR_LENGTH = 1_500;

    public record Page(
            List<Contact> contacts,
            @Nullable String nextCursor,
            @Nullable String notice) {}

    public record Found(@Nullable Contact contact, @Nullable String notice) {}

    public record Export(@Nullable Contact contact, Instant producedAt) {}

    /** A tool's erasure is an action, and nothing is erased until that has completed. */
    public record Erased(
            boolean wasHeld, int addressesErased, @Nullable ActionReport action) {}

    @Inject
    ContactBookFactory books;

    @Inject
    ContactEraser eraser;

    @Inject
    ActionEngine actions;

    @Inject
    ContactActionKind kind;

    @Inject
    ServerKey serverKey;

    @Inject
    Clock clock;

    /** Lists by name. The cursor is a position in that order, and stays valid when the filters change. */
    @Requires({CONTACTS_READ, ADMIN_AUDIT_READ})
    public Page list(
            @Nullable String member,
            String search,
            @Nullable String tag,
            Contact.@Nullable Origin origin,
            int pageSize,
            @Nullable String cursor) {
        Position after = Position.open(serverKey.cipher(), CURSOR_PURPOSE, cursor);
        List<Contact> found = books.ofMember(member).search(search, tag, origin, after, pageSize + 1);
        List<Contact> page = found.subList(0, Math.min(found.size(), pageSize));
        if (isTool()) {
            page = new ResultBudget(ResultBudget.ofOneResult().remaining() - CURSOR_LENGTH).take(page);
        }
        String next = page.size() < found.size()
                ? serverKey.cipher().seal(CURSOR_PURPOSE, Position.of(page.getLast()))
                : null;
        return new Page(page, next, notice(page.stream()));
    }

    @Requires({CONTACTS_READ, ADMIN_AUDIT_READ})
    public Found get(@Nullable String member, @Nullable ContactId id, @Nullable String address) {
        if ((id == null) == (address == null)) {
            throw Refusal.invalidArgument("Give either contactId or address, and not both.");
        }
        ContactBook book = books.ofMember(member);
        Optional<Contact> contact =
                id != null ? book.find(id) : book.findByAddress(ContactData.keyOf("address", requireNonNull(address)));
        return new Found(contact.orElse(null), notice(contact.stream()));
    }

    /** Answers a person's request for their data. */
    @Requires(ADMIN_AUDIT_READ)
    public Export export(@Nullable String member, ContactId id) {
        return new Export(books.ofMember(member).find(id).orElse(null), clock.instant());
    }

    @Requires({CONTACTS_WRITE, ADMIN_OPERATE})
    public ContactWriteResult create(@Nullable String member, ContactData data) {
        return write(books.ofMember(member).locked(), new ContactChange(Verb.CREATE, null, data));
    }

    @Requires({CONTACTS_WRITE, ADMIN_OPERATE})
    public ContactWriteResult update(@Nullable String member, ContactId id, ContactData.Amendment amendment) {
        ContactBook book = books.ofMember(member).locked();
        Contact before = book.find(id).orElse(null);
        ContactData after =
                before != null && before.origin() == Contact.Origin.ASSERTED ? amendment.applyTo(before.data()) : null;
        ContactWriteResult result = write(book, new ContactChange(Verb.UPDATE, before, after));
        Grant grant = Caller.credential().grant();
        if (!(result.contact() instanceof Contact written)
                || grant.holds(CONTACTS_READ)
                || grant.holds(ADMIN_AUDIT_READ)) {
            return result;
        }
        // What an amendment leaves out comes from the book, which this caller may not read.
        boolean allGiven = Stream.of(
                        amendment.displayName(), amendment.addresses(), amendment.preferredAddress(), amendment.note())
                .allMatch(Objects::nonNull);
        return result.with(allGiven ? written.withoutTagsAndFields() : null);
    }

    @Requires({CONTACTS_WRITE, ADMIN_OPERATE})
    public ContactWriteResult promote(@Nullable String member, ContactId id) {
        ContactBook book = books.ofMember(member).locked();
        return write(book, new ContactChange(Verb.PROMOTE, book.find(id).orElse(null), null));
    }

    /** Erases a contact for good. It touches no mail. */
    @Requires({CONTACTS_WRITE, ADMIN_ERASE})
    public Erased erase(@Nullable String member, ContactId id) {
        ContactBook book = books.ofMember(member).locked();
        Contact contact = book.find(id).orElse(null);
        List<String> keys = contact == null ? List.of() : contact.data().addressKeys();
        if (isTool()) {
            ActionReport action =
                    actions.applyOrHold(kind.propose(new ContactChange(Verb.ERASE, contact, null), CONTACTS_WRITE));
            return new Erased(contact != null, action.counts().completed() * keys.size(), action);
        }
        eraser.erase(book, keys, ContactEraser.OPERATOR_COMPACTION_DELAY);
        return new Erased(contact != null, keys.size(), null);
    }

    /** Erases every collected contact, and returns how many there were. Each has one address. */
    @Requires(ADMIN_ERASE)
    public int eraseCollected(@Nullable String member) {
        ContactBook book = books.ofMember(member).locked();
        List<String> keys = book.collectedAddressKeys();
        eraser.erase(book, keys, ContactEraser.OPERATOR_COMPACTION_DELAY);
        return keys.size();
    }

    private ContactWriteResult write(ContactBook book, ContactChange change) {
        if (change.obstacleIn(book).orElse(null) instanceof ContactWriteResult obstacle) {
            return obstacle;
        }
        ContactWriteResult result = ContactWriteResult.of(State.WRITTEN);
        if (isTool()) {
            result = ContactWriteResult.of(actions.applyOrHold(kind.propose(change, CONTACTS_WRITE)));
        } else {
            kind.applyTo(book, change);
        }
        return result.state() == State.WRITTEN && change.after() instanceof ContactData after
                ? result.with((change.before() instanceof Contact before
                                ? book.find(before.contactId())
                                : book.findByAddress(Texts.addressKey(after.preferredAddress())))
                        .orElseThrow())
                : result;
    }

    private static boolean isTool() {
        return Caller.credential().surface() == ApiSurface.MCP;
    }

    private static @Nullable String notice(Stream<Contact> contacts) {
        return contacts.anyMatch(contact -> contact.origin() == Contact.Origin.COLLECTED)
                ? EmailSummary.UNTRUSTED
                : null;
    }
}
