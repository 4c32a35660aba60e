package org.mailfathom.mailbox;

import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.mailfathom.database.Transaction;
import org.mailfathom.kernel.EmailId;
import org.mailfathom.kernel.Json;
import org.mailfathom.mime.ParsedMail;

/** What is derived from a mail's bytes, as it is stored: the index and every read start from this. */
public final class Derived {
    private Derived() {}

    static byte[] pack(ParsedMail mail) {
        return Zstandard.compress(Json.store(mail));
    }

    /** Gives the means to unpack each, so that many large texts are never in memory at once. */
    public static Map<Long, Supplier<ParsedMail>> of(Transaction transaction, Collection<Long> emailKeys) {
        Map<Long, Supplier<ParsedMail>> mails = new HashMap<>();
        transaction.forEach(
                "select email_id, compressed from email_text where email_id = any(?)",
                row -> {
                    byte[] packed = row.getBytes(2);
                    mails.put(row.getLong(1), () -> Json.load(Zstandard.expand(packed), ParsedMail.class));
                },
                emailKeys);
        return mails;
    }

    public static ParsedMail of(Transaction transaction, Email email) {
        return Optional.ofNullable(of(transaction, List.of(email.key())).get(email.key()))
                .orElseThrow(EmailId::notFound)
                .get();
    }
}
