package org.mailfathom.contacts;

import jakarta.inject.Inject;
import java.util.List;
import org.mailfathom.database.ServerKey;
import org.mailfathom.database.Transaction;
import org.mailfathom.kernel.Component;

/** Remembers whom a member has erased, without keeping the address, so that collection does not bring them back. */
@Component
public final class Erasures {
    private final ServerKey serverKey;

    @Inject
    public Erasures(ServerKey serverKey) {
        this.serverKey = serverKey;
    }

    void erase(Book book, List<String> addressKeys) {
        book.deleteHoldersOf(addressKeys);
        book.transaction()
                .batch(
                        "insert into contact_erasure (digest) values (?)",
                        addressKeys.stream()
                                .filter(key -> !wasErased(book, key))
                                .toList(),
                        key -> Transaction.values(digest(book, key)));
    }

    boolean wasErased(Book book, String addressKey) {
        return !book.transaction()
                .numbers("select 1 from contact_erasure where digest = ?", digest(book, addressKey))
                .isEmpty();
    }

    private String digest(Book book, String addressKey) {
        return serverKey.digest("erased from " + book.member() + ": " + addressKey);
    }
}
