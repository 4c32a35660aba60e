package org.mailfathom.mfctl.sample;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A sender or recipient: a person, a firm or, with a {@code listId}, a newsletter or mailing list. */
record Person(
        String name,
        String address,
        MailClient client,
        @Nullable String signature,
        @Nullable String listId,
        @Nullable String unsubscribe) {
    static Person of(Entry entry) {
        return new Person(
                entry.text("name"),
                entry.text("address"),
                MailClient.valueOf(entry.optional("client").orElse("plain").toUpperCase(Locale.ROOT)),
                entry.optional("signature").orElse(null),
                entry.optional("list").orElse(null),
                entry.optional("unsubscribe").orElse(null));
    }

    boolean isAnn() {
        return address.equals(SampleMailbox.ADDRESS);
    }

    String domain() {
        return address.substring(address.indexOf('@') + 1);
    }

    String mailbox() {
        return name + " <" + address + ">";
    }
}
