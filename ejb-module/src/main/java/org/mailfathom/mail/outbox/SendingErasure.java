package org.mailfathom.mail.outbox;

import com.google.auto.service.AutoService;
import jakarta.annotation.Priority;
import jakarta.enterprise.event.Observes;
import java.util.List;
import org.mailfathom.mail.accounts.AccountErasureTables;
import org.mailfathom.mail.contacts.ContactErasureEvent;
import org.mailfathom.mail.mailbox.EmailErasureEvent;
import org.mailfathom.platform.blobs.FileStore;
import org.mailfathom.platform.core.Component;
import org.mailfathom.platform.erasure.OwnedTable;
import org.mailfathom.platform.erasure.OwnedTables;

/** Erases the templates, signatures, copied attachments and deliveries of an erased member, account, email or contact. */
@Component
@AutoService(OwnedTables.class)
public final class SendingErasure implements OwnedTables {
    @Override
    public List<OwnedTable> tables() {
        return List.of(
                OwnedTable.ofMember("template").followingDefaultOwner().countedAs("templateCount"),
                OwnedTable.ofMember("delivery").followingDefaultOwner(),
                AccountErasureTables.ofAccount("signature").blockingReuse(),
                AccountErasureTables.ofAccount("smtp_problem"));
    }

    void discardAttachments(@Observes @Priority(EmailErasureEvent.FIND_FILES) EmailErasureEvent erasure) {
        erasure.holders().addAll(FileStore.discardCopies(erasure.transaction(), erasure.attachmentIds()));
    }

    void forgetAddresses(@Observes ContactErasureEvent erasure) {
        erasure.transaction()
                .update(
                        "update delivery set address = null, detail = null where contact_id = any(?)",
                        erasure.contactIds());
    }

    /** A campaign's deliveries stay, since they are about its contacts. */
    void deleteDeliveries(@Observes EmailErasureEvent erasure) {
        erasure.transaction()
                .update("delete from delivery where action_id = any(?) and contact_id is null", erasure.holders());
    }
}
