package org.mailfathom.mail.imap;

import com.google.common.hash.Hashing;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.eclipse.angus.mail.iap.ByteArray;
import org.eclipse.angus.mail.imap.protocol.BODY;
import org.eclipse.angus.mail.imap.protocol.FLAGS;
import org.eclipse.angus.mail.imap.protocol.FetchResponse;
import org.eclipse.angus.mail.imap.protocol.INTERNALDATE;
import org.eclipse.angus.mail.imap.protocol.Item;
import org.eclipse.angus.mail.imap.protocol.RFC822SIZE;
import org.eclipse.angus.mail.imap.protocol.UID;

/** The FETCH items that the server sent for one mail, which may be spread over several responses. */
record FetchedMessage(long uid, List<FetchResponse> answers) {

    /** Empty for a response that names no UID, which an unsolicited one need not. */
    static OptionalLong uidOf(FetchResponse answer) {
        UID uid = answer.getItem(UID.class);
        if (uid != null) {
            return OptionalLong.of(uid.uid);
        }
        return answer.keyEquals("UIDFETCH") ? OptionalLong.of(answer.getNumber()) : OptionalLong.empty();
    }

    <T extends Item> Optional<T> item(Class<T> type) {
        for (FetchResponse answer : answers) {
            T item = answer.getItem(type);
            if (item != null) {
                return Optional.of(item);
            }
        }
        return Optional.empty();
    }

    Optional<MailFlags> flags() {
        return item(FLAGS.class).map(MailFlags::of);
    }

    Optional<byte[]> body() {
        return item(BODY.class).map(BODY::getByteArray).map(ByteArray::getNewBytes);
    }

    /** A digest of its size and of the headers that were fetched. */
    Optional<Long> fingerprint() {
        long size = item(RFC822SIZE.class).map(item -> item.size).orElse(0L);
        return body().map(header -> Hashing.sha256()
                .newHasher()
                .putLong(size)
                .putBytes(header)
                .hash()
                .asLong());
    }

    Optional<Long> gmailId() {
        for (FetchResponse answer : answers) {
            Map<String, Object> items = answer.getExtensionItems();
            if (items != null && items.get(ImapClient.GMAIL_ID) instanceof Long id) {
                return Optional.of(id);
            }
        }
        return Optional.empty();
    }

    /** A missing date or size is tolerated, since neither decides what is stored. */
    Optional<RemoteMailMetadata> described() {
        return flags().map(flags -> new RemoteMailMetadata(
                uid,
                flags,
                item(INTERNALDATE.class).map(date -> date.getDate().toInstant()).orElse(Instant.EPOCH),
                item(RFC822SIZE.class).map(size -> size.size).orElse(0L),
                gmailId().orElse(null)));
    }
}
