package org.mailfathom.mail.access;

import jakarta.enterprise.inject.Produces;
import jakarta.inject.Inject;
import java.util.Optional;
import java.util.Set;
import org.mailfathom.mail.EmailId;
import org.mailfathom.mail.actions.MailActionLane;
import org.mailfathom.mail.config.MailScope;
import org.mailfathom.mail.mailbox.EmailContentStore;
import org.mailfathom.mail.mailbox.VisibleEmail;
import org.mailfathom.platform.actions.Action;
import org.mailfathom.platform.actions.ActionRetryMode;
import org.mailfathom.platform.audit.AuditedIdFields;
import org.mailfathom.platform.config.ResourceScope;
import org.mailfathom.platform.core.Component;
import org.mailfathom.platform.database.Database;
import org.mailfathom.platform.oauth.ActivityItemDescriber;

/** Says which of mail's ids the audit keeps, and shows emails by their subjects in a connection's activity. */
@Component
public final class EmailActivityDescriber implements ActivityItemDescriber {
    /** Of emails, contacts, drafts, selections, lists and templates. */
    @Produces
    static final AuditedIdFields IDS = new AuditedIdFields(
            Set.of(
                    "storedEmailId",
                    "answeredEmailId",
                    "contactId",
                    "contact",
                    "outgoingEmailId",
                    "outgoingEmail",
                    "draftId",
                    "selectionId",
                    "listId",
                    "templateId"),
            "ecdslp",
            Set.of("emails"));

    @Inject
    EmailContentStore contents;

    @Inject
    Database database;

    @Override
    public String noun() {
        return "mail";
    }

    @Override
    public boolean isItem(String id) {
        return id.startsWith("e");
    }

    @Override
    public Optional<String> titleOf(String id, ResourceScope scope) {
        return database.call(transaction -> VisibleEmail.find(
                                transaction,
                                new EmailId(id),
                                MailScope.of(scope).accounts())
                        .map(visible -> contents.summaryOf(transaction, visible)))
                .map(email -> email.subject().isEmpty() ? "(no subject)" : email.subject());
    }

    @Override
    public boolean areCountedBy(Action action) {
        return action.request().isIn(MailActionLane.IMAP) && action.request().mode() == ActionRetryMode.IN_STEPS;
    }
}
