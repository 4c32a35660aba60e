package org.mailfathom.connections;

import com.google.common.collect.ImmutableSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.mailfathom.kernel.Permission;

/** A ready choice of permissions. A connection stores the names, so a later change here widens none. */
public enum AccessProfile {
    READ_ONLY("Read only", "Lists, searches and reads mail.", Permission.MAIL_READ),
    INBOX_ASSISTANT(
            "Inbox assistant",
            "Also marks mail, writes drafts and reads your contacts. It sends nothing.",
            Permission.MAIL_READ,
            Permission.FLAGS_WRITE,
            Permission.DRAFTS_WRITE,
            Permission.CONTACTS_READ),
    ORGANIZER(
            "Organizer",
            "Reads, marks and moves mail, unsubscribes, and keeps rules. It sends nothing, and deletes nothing for good.",
            Permission.MAIL_READ,
            Permission.FLAGS_WRITE,
            Permission.FOLDERS_WRITE,
            Permission.UNSUBSCRIBE,
            Permission.RULES_READ,
            Permission.RULES_WRITE),
    CORRESPONDENCE(
            "Correspondence",
            "An inbox assistant that also attaches files, and sends and schedules mail.",
            Permission.MAIL_READ,
            Permission.FLAGS_WRITE,
            Permission.DRAFTS_WRITE,
            Permission.SEND,
            Permission.SCHEDULE_WRITE,
            Permission.ATTACHMENTS_WRITE,
            Permission.CONTACTS_READ),
    CAMPAIGNS(
            "Campaigns",
            "Keeps your contacts, lists and templates, writes to a list, and sees what became of that. It reads no mail.",
            Permission.SEND,
            Permission.SCHEDULE_WRITE,
            Permission.ATTACHMENTS_WRITE,
            Permission.CONTACTS_READ,
            Permission.CONTACTS_WRITE,
            Permission.AUDIENCE_READ,
            Permission.AUDIENCE_WRITE,
            Permission.TEMPLATES_READ,
            Permission.TEMPLATES_WRITE,
            Permission.CAMPAIGNS_SEND,
            Permission.DELIVERY_READ),
    CUSTOM("Custom", "Just what you tick.");

    private final String title;
    private final String meaning;
    private final ImmutableSet<Permission> permissions;

    AccessProfile(String title, String meaning, Permission... permissions) {
        this.title = title;
        this.meaning = meaning;
        this.permissions = ImmutableSet.copyOf(permissions);
    }

    static AccessProfile of(List<Permission> permissions) {
        return Stream.of(values())
                .filter(profile -> profile.permissions.equals(Set.copyOf(permissions)))
                .findFirst()
                .orElse(CUSTOM);
    }

    public String title() {
        return title;
    }

    public String meaning() {
        return meaning;
    }

    public List<Permission> permissions() {
        return permissions.asList();
    }
}
