package org.mailfathom.mail.contacts;

import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.mailfathom.mail.ContactId;
import org.mailfathom.platform.core.Json;
import org.mailfathom.platform.core.Texts;

/** A contact's row. A collected contact has one for each account, so that a caller is shown nothing from an account outside its scope. */
@Entity
@Table(name = "contact")
public class StoredContact {
    /** The source of a contact that somebody has entered or promoted. */
    static final String ENTERED = "";

    @Id
    private String id;

    @Column(name = "member_name")
    private String memberName;

    /** The account that it was collected from, or {@link #ENTERED}. */
    private String source;

    /** The key of the email that it was collected from. */
    private @Nullable Long evidence;

    @Column(name = "display_name")
    private String displayName;

    @Column(name = "name_key")
    private String nameKey;

    @Column(name = "preferred_address")
    private String preferredAddress;

    private @Nullable String note;
    private byte @Nullable [] details;

    @Column(name = "tag_keys")
    private String tagKeys;

    @Column(name = "recorded_at")
    private Instant recordedAt;

    @Column(name = "amended_at")
    private Instant amendedAt;

    protected StoredContact() {}

    @SuppressWarnings("NullAway.Init") // update sets the rest before the row is stored.
    StoredContact(String member, Instant now) {
        this.id = ContactId.random().value();
        this.memberName = member;
        this.recordedAt = now.truncatedTo(ChronoUnit.MILLIS);
    }

    String id() {
        return id;
    }

    boolean isIn(ContactBook book) {
        return memberName.equals(book.member()) && book.sources().contains(source);
    }

    /** Null for an entered contact. */
    ContactChange.@Nullable Source collectedFrom() {
        return evidence == null ? null : new ContactChange.Source(source, evidence);
    }

    /** With no {@code collectedFrom}, it is an entered contact from now on. */
    void update(ContactData data, ContactChange.@Nullable Source collectedFrom, Instant now) {
        source = collectedFrom == null ? ENTERED : collectedFrom.accountId();
        evidence = collectedFrom == null ? null : collectedFrom.emailKey();
        displayName = data.displayName();
        nameKey = Texts.caseless(data.displayName());
        preferredAddress = data.preferredAddress();
        note = data.note();
        details = data.details().stored();
        tagKeys = data.details().tagKeys();
        amendedAt = now.truncatedTo(ChronoUnit.MILLIS);
    }

    ContactAddress newAddress(String key, String address) {
        return new ContactAddress(id, memberName, source, key, address);
    }

    Contact toContact(List<String> addresses) {
        ContactTagsAndFields loaded =
                details == null ? ContactTagsAndFields.NONE : Json.load(details, ContactTagsAndFields.class);
        return new Contact(
                new ContactId(id),
                displayName,
                addresses.stream()
                        .sorted(Comparator.comparing((String address) -> !address.equals(preferredAddress))
                                .thenComparing(Texts::caseless))
                        .toList(),
                preferredAddress,
                note,
                loaded.tags(),
                loaded.fields(),
                source.equals(ENTERED) ? Contact.Origin.ASSERTED : Contact.Origin.COLLECTED,
                recordedAt,
                amendedAt);
    }
}
