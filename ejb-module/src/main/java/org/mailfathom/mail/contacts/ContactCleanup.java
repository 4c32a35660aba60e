package org.mailfathom.mail.contacts;

import com.google.auto.service.AutoService;
import com.google.common.collect.Lists;
import jakarta.enterprise.event.Observes;
import java.util.ArrayList;
import java.util.List;
import org.mailfathom.mail.accounts.AccountErasureTables;
import org.mailfathom.mail.config.MailSettings;
import org.mailfathom.mail.folders.Folder;
import org.mailfathom.mail.mailbox.EmailErasureEvent;
import org.mailfathom.mail.mailbox.EmailStore;
import org.mailfathom.mail.mailbox.VisibleEmail;
import org.mailfathom.platform.actions.ActionErasure;
import org.mailfathom.platform.config.Settings;
import org.mailfathom.platform.config.SettingsEvent;
import org.mailfathom.platform.core.Component;
import org.mailfathom.platform.database.Database;
import org.mailfathom.platform.database.Transaction;
import org.mailfathom.platform.erasure.OwnedTable;
import org.mailfathom.platform.erasure.OwnedTables;
import org.mailfathom.platform.erasure.ResourceErasureEvent;

/**
 * Declares the contact tables for erasure, and deletes collected contacts whose mail is hidden or erased. It uses SQL, since
 * it joins the mirror's tables for thousands of emails.
 */
@Component
@AutoService(OwnedTables.class)
public class ContactCleanup implements OwnedTables {
    @Override
    public List<OwnedTable> tables() {
        return List.of(
                OwnedTable.ofMember("contact_address").followingDefaultOwner(),
                OwnedTable.ofMember("contact").followingDefaultOwner().countedAs("contactCount"),
                OwnedTable.ofMember("contact_erasure").followingDefaultOwner(),
                OwnedTable.ofMember("contact_list").followingDefaultOwner().countedAs("listCount"),
                OwnedTable.ofMember("suppression").followingDefaultOwner().countedAs("suppressionCount"),
                AccountErasureTables.ofAccount("suppression").blockingReuse(),
                AccountErasureTables.ofAccount("contact_collection"));
    }

    /** The edit may have hidden a folder. */
    void onSettingsChanged(@Observes SettingsEvent.Changed changed, Settings settings, Database database) {
        database.run(
                transaction -> MailSettings.of(settings).accountIds().forEach(id -> deleteHidden(transaction, id)));
    }

    void onEmailErasure(@Observes EmailErasureEvent erasure) {
        deleteCollectedFrom(erasure.transaction(), erasure.keys());
    }

    /** What the account has collected goes. What somebody has entered or promoted is the member's own, and stays. */
    void onAccountErasure(@Observes ResourceErasureEvent erasure) {
        if (!erasure.kind().equals(MailSettings.ACCOUNTS)) {
            return;
        }
        Transaction transaction = erasure.transaction();
        transaction.update("delete from contact where source = ?", erasure.id());
        // A change that waits for review holds a copy of its contact.
        new ActionErasure(transaction, erasure.now())
                .forgetMatching(
                        ContactActionKind.NAME,
                        null,
                        ContactChange.class,
                        change -> (change.before() instanceof Contact before
                                        && transaction
                                                .numbers(
                                                        "select 1 from contact where id = ?",
                                                        before.contactId().value())
                                                .isEmpty())
                                || (change.source() instanceof ContactChange.Source source
                                        && source.accountId().equals(erasure.id())));
    }

    static void deleteHidden(Transaction transaction, String accountId) {
        deleteHidden(
                transaction,
                accountId,
                transaction.numbers("select distinct evidence from contact where source = ?", accountId));
    }

    /** A contact would give away whom a hidden or excluded email was from or to. One whose email was only deleted stays. */
    static void deleteHidden(Transaction transaction, String accountId, List<Long> emailKeys) {
        for (List<Long> keys : Lists.partition(emailKeys, EmailStore.MAX_BATCH_SIZE)) {
            List<Long> hidden = new ArrayList<>(transaction.numbers("""
                    select id from email where id = any(?) and (was_hidden or exists (
                        select 1 from placement p left join folder f on f.id = p.folder_id where p.email_id = email.id and f.exposure <> ?))""", keys, Folder.Exposure.SHOWN.name()));
            hidden.removeAll(
                    VisibleEmail.among(transaction, hidden, List.of(accountId)).keySet());
            if (!hidden.isEmpty()) {
                deleteCollectedFrom(transaction, hidden);
            }
        }
    }

    private static void deleteCollectedFrom(Transaction transaction, List<Long> emailKeys) {
        transaction.update("delete from contact where evidence = any(?)", emailKeys);
        transaction.update("delete from contact_sighting where email_key = any(?)", emailKeys);
    }
}
