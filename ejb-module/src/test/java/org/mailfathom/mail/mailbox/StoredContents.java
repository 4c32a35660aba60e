package org.mailfathom.mail.mailbox;

import com.google.common.collect.Maps;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.mailfathom.platform.blobs.BlobBatch;
import org.mailfathom.platform.blobs.BlobStore;
import org.mailfathom.platform.database.Database;
import org.mailfathom.platform.lifecycle.TestServer;

/** Spoils what was derived from the stored mails, and leaves their bytes. */
public final class StoredContents {
    private StoredContents() {}

    public static void giveAllTheTextOfTheFirst(TestServer server) throws IOException {
        SortedMap<Long, StoredContent> all = of(server);
        StoredContent first = all.firstEntry().getValue();
        replace(server, all, content -> StoredContent.of(first.listFieldsJson(), first.parsedJson(), content.raw()));
    }

    public static void loseTexts(TestServer server) throws IOException {
        replace(server, of(server), content -> StoredContent.of(null, null, content.raw()));
    }

    private static SortedMap<Long, StoredContent> of(TestServer server) {
        return server.bean(Database.class)
                .call(transaction -> new TreeMap<>(Maps.transformValues(
                        server.bean(EmailContentStore.class)
                                .byKey(transaction, transaction.numbers("select id from email")),
                        Supplier::get)));
    }

    private static void replace(TestServer server, Map<Long, StoredContent> all, UnaryOperator<StoredContent> change)
            throws IOException {
        try (BlobBatch batch = server.bean(BlobStore.class).begin()) {
            Map<Long, Long> blobIds = new HashMap<>();
            for (var email : all.entrySet()) {
                blobIds.put(
                        email.getKey(),
                        batch.store(List.of(change.apply(email.getValue()).pack()))
                                .getFirst());
            }
            server.bean(Database.class).run(transaction -> EmailContentStore.replace(transaction, blobIds));
        }
    }
}
