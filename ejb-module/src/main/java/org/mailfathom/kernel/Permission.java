package org.mailfathom.kernel;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The published permissions. The set is closed, and none implies another. A name joins with its first operation. */
public enum Permission {
    MAIL_READ("mailfathom.mail.read", "list, search and read mail"),
    ASK("mailfathom.mail.ask", "have a chat model read mail, and answer from it"),
    FLAGS_WRITE("mailfathom.mail.flags.write", "mark mail read or starred, and write its keywords"),
    FOLDERS_WRITE("mailfathom.mail.folders.write", "move mail, also to the trash, and make and rename folders"),
    DELETE("mailfathom.mail.delete", "delete mail in the trash, and folders, for good"),
    UNSUBSCRIBE("mailfathom.mail.unsubscribe", "unsubscribe from lists"),
    RULES_READ("mailfathom.mail.rules.read", "see the rules that it has saved"),
    RULES_WRITE("mailfathom.mail.rules.write", "save and delete rules for arriving mail"),
    DRAFTS_WRITE("mailfathom.mail.drafts.write", "save, change and delete drafts"),
    SEND("mailfathom.mail.send", "send mail"),
    SCHEDULE_WRITE("mailfathom.mail.schedule.write", "choose when a mail is sent"),
    ATTACHMENTS_WRITE("mailfathom.mail.attachments.write", "upload files to attach"),
    SIGNATURES_WRITE("mailfathom.mail.signatures.write", "read and set signatures"),
    CONTACTS_READ("mailfathom.mail.contacts.read", "read the contact book"),
    CONTACTS_WRITE("mailfathom.mail.contacts.write", "record, amend, promote and erase contacts"),
    AUDIENCE_READ("mailfathom.mail.audience.read", "see the lists of contacts, who is on them, and who is suppressed"),
    AUDIENCE_WRITE(
            "mailfathom.mail.audience.write", "change the lists of contacts and the suppressions, and import contacts"),
    AUDIENCE_EXPORT("mailfathom.mail.audience.export", "export the contact book as a file"),
    TEMPLATES_READ("mailfathom.mail.templates.read", "read and fill in templates"),
    TEMPLATES_WRITE("mailfathom.mail.templates.write", "save and delete templates"),
    CAMPAIGNS_SEND("mailfathom.mail.campaigns.send", "send a mail to everybody on a list"),
    DELIVERY_READ(
            "mailfathom.mail.delivery.read",
            "see to whom mail was sent and what became of it, and check the sender's domain"),
    ADMIN_READ("mailfathom.admin.read", "see the server's own state and metrics, and no mail"),
    ADMIN_AUDIT_READ(
            "mailfathom.admin.audit.read", "read the audit, the contact books and the recipients of outgoing mail"),
    ADMIN_CREDENTIALS_WRITE("mailfathom.admin.credentials.write", "store a mailbox's refresh token"),
    ADMIN_OPERATE(
            "mailfathom.admin.operate",
            "start, cancel and retry jobs; run the rules and the spam filter; cancel and re-queue outgoing mail; test and replay webhooks; record, import, amend and promote contacts"),
    ADMIN_SPEND("mailfathom.admin.spend", "activate a provider's embedding model, which starts its bill"),
    ADMIN_ERASE("mailfathom.admin.erase", "erase contacts, and mail that is no longer mirrored");

    private final String publishedName;
    private final String meaning;

    Permission(String publishedName, String meaning) {
        this.publishedName = publishedName;
        this.meaning = meaning;
    }

    public static Optional<Permission> named(String name) {
        return Stream.of(values())
                .filter(permission -> permission.publishedName.equals(name))
                .findAny();
    }

    public static List<Permission> of(Surface surface) {
        return Stream.of(values())
                .filter(permission -> permission.surface() == surface)
                .toList();
    }

    public static List<String> names(Collection<Permission> permissions) {
        return permissions.stream().map(Permission::publishedName).toList();
    }

    public Surface surface() {
        return publishedName.startsWith("mailfathom.admin.") ? Surface.ADMIN : Surface.MCP;
    }

    @JsonValue
    public String publishedName() {
        return publishedName;
    }

    /** Completes "This credential may …". */
    public String meaning() {
        return meaning;
    }
}
