package org.mailfathom.contacts;

import com.google.common.collect.Lists;
import jakarta.inject.Inject;
import java.util.ArrayList;
import java.util.List;
import org.mailfathom.config.Settings;
import org.mailfathom.database.Database;
import org.mailfathom.database.Transaction;
import org.mailfathom.kernel.Component;
import org.mailfathom.mailbox.EmailStore;
import org.mailfathom.mailbox.Folder;
import org.mailfathom.mailbox.VisibleEmail;

/** Keeps the books in line with a configuration and a mailbox that change under them. */
@Component
public final class BookUpkeep {
    private final Settings settings;
    private final Database database;

    @Inject
    public BookUpkeep(Settings settings, Database database) {
        this.settings = settings;
        this.database = database;
    }

    /** Before the first call: the owner may have been given a name, and a folder hidden, since the last run. */
    public void atStart() {
        database.run(transaction -> {
            String owner = settings.members().getFirst().name();
            boolean renamed = settings.members().stream()
                            .noneMatch(member -> member.name().equals(Settings.DEFAULT_OWNER))
                    && transaction
                            .numbers(
                                    "select 1 from contact where member_name = ? union select 1 from contact_erasure where member_name = ?",
                                    owner,
                                    owner)
                            .isEmpty();
            if (renamed) {
                for (String table : List.of("contact", "contact_address", "contact_erasure")) {
                    transaction.update(
                            "update " + table + " set member_name = ? where member_name = ?",
                            owner,
                            Settings.DEFAULT_OWNER);
                }
            }
            settings.accounts().forEach(account -> dropRestricted(transaction, account.id()));
        });
    }

    static void dropRestricted(Transaction transaction, String accountId) {
        dropRestricted(
                transaction,
                accountId,
                transaction.numbers("select distinct evidence from contact where source = ?", accountId));
    }

    /** A contact would give away whom a hidden or excluded mail was from or to. One whose mail was just deleted stays. */
    static void dropRestricted(Transaction transaction, String accountId, List<Long> emailKeys) {
        for (List<Long> keys : Lists.partition(emailKeys, EmailStore.LARGEST_BATCH)) {
            List<Long> restricted = new ArrayList<>(transaction.numbers("""
                    select id from email where id = any(?) and (was_hidden or exists (
                        select 1 from placement p left join folder f on f.id = p.folder_id where p.email_id = email.id and f.exposure <> ?))""", keys, Folder.Exposure.SHOWN.name()));
            restricted.removeAll(VisibleEmail.among(transaction, restricted, List.of(accountId))
                    .keySet());
            if (!restricted.isEmpty()) {
                transaction.update("delete from contact where evidence = any(?)", restricted);
                transaction.update("delete from contact_sighting where email_key = any(?)", restricted);
            }
        }
    }
}
