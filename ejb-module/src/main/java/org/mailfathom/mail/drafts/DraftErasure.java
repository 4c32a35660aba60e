package org.mailfathom.mail.drafts;

import com.google.auto.service.AutoService;
import com.google.common.collect.Lists;
import jakarta.annotation.Priority;
import jakarta.enterprise.event.Observes;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.mailfathom.mail.EmailId;
import org.mailfathom.mail.accounts.AccountErasureTables;
import org.mailfathom.mail.compose.ComposedMessage.Answered;
import org.mailfathom.mail.config.MailSettings;
import org.mailfathom.mail.mailbox.EmailErasureEvent;
import org.mailfathom.mail.mailbox.ErasableEmails;
import org.mailfathom.platform.blobs.FileStore;
import org.mailfathom.platform.core.Component;
import org.mailfathom.platform.core.Json;
import org.mailfathom.platform.database.Transaction;
import org.mailfathom.platform.erasure.OwnedTable;
import org.mailfathom.platform.erasure.OwnedTables;
import org.mailfathom.platform.erasure.ResourceErasureEvent;

/** Erases an account's drafts, and the drafts that hold a copy of an erased email. It works on many rows at once, in SQL. */
@Component
@AutoService(OwnedTables.class)
public final class DraftErasure implements OwnedTables {
    @Override
    public List<OwnedTable> tables() {
        return List.of(AccountErasureTables.ofAccount("draft").blockingReuse());
    }

    /** Closes the drafts that answer an erased email, are one, or attach a file of one. The actions that were to send them are holders too. */
    void closeCopies(@Observes @Priority(EmailErasureEvent.FIND_HOLDERS) EmailErasureEvent erasure) {
        Transaction transaction = erasure.transaction();
        Set<EmailId> erased = erasure.ids();
        Set<String> candidates = new HashSet<>(erasure.holders());
        candidates.addAll(transaction.list(
                "select c.draft_id from draft_copy c join draft d on d.id = c.draft_id where d.account_id = ? and c.sha256 = any(?)",
                row -> row.getString(1),
                erasure.accountId(),
                Lists.transform(erasure.emails(), ErasableEmails.Identity::sha256)));
        transaction.forEach(
                "select id, content from draft where account_id = ? and standing = 'OPEN'",
                row -> {
                    Answered answered = Json.load(row.getBytes(2), Draft.Content.class)
                            .composed()
                            .answered();
                    if (answered != null && erased.contains(answered.email())) {
                        candidates.add(row.getString(1));
                    }
                },
                erasure.accountId());
        List<String> drafts = transaction.list(
                "select id from draft where id = any(?) for update", row -> row.getString(1), candidates);
        drafts.forEach(id -> FileStore.discard(transaction, id));
        transaction.update(
                "update draft set standing = 'DELETED', content = null where id = any(?) and standing = 'OPEN'",
                drafts);
        transaction.update("delete from draft_copy where draft_id = any(?)", drafts);
        erasure.holders()
                .addAll(transaction.list(
                        "select sent_by from draft where id = any(?) and sent_by is not null",
                        row -> row.getString(1),
                        drafts));
    }

    void discardFiles(@Observes ResourceErasureEvent erasure) {
        if (erasure.kind().equals(MailSettings.ACCOUNTS)) {
            erasure.transaction()
                    .list("select id from draft where account_id = ?", row -> row.getString(1), erasure.id())
                    .forEach(id -> FileStore.discard(erasure.transaction(), id));
        }
    }
}
