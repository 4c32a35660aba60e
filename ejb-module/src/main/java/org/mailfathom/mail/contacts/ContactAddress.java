package org.mailfathom.mail.contacts;

import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.IdClass;
import jakarta.persistence.Table;
import java.io.Serializable;

/** One address of a contact. In a book, an address has one entered contact, or one collected contact for each account. */
@Entity
@Table(name = "contact_address")
@IdClass(ContactAddress.Key.class)
public class ContactAddress {
    public record Key(String addressKey, String memberName, String source) implements Serializable {}

    @Id
    @Column(name = "address_key")
    String addressKey;

    @Id
    @Column(name = "member_name")
    String memberName;

    @Id
    String source;

    @Column(name = "contact_id")
    String contactId;

    String address;

    protected ContactAddress() {}

    ContactAddress(String contactId, String member, String source, String key, String address) {
        this.addressKey = key;
        this.memberName = member;
        this.source = source;
        this.contactId = contactId;
        this.address = address;
    }
}
