package org.mailfathom.system;

import com.google.common.collect.ImmutableMap;
import java.util.List;

/** The permission model's own tables, written out apart from the declarations that they are held against. */
final class PermissionTable {
    static final String MAIL = "mailfathom.mail.read";
    static final String CONTACTS_READ = "mailfathom.mail.contacts.read";
    static final String CONTACTS_WRITE = "mailfathom.mail.contacts.write";
    static final String READ = "mailfathom.admin.read";
    static final String AUDIT = "mailfathom.admin.audit.read";
    static final String OPERATE = "mailfathom.admin.operate";
    static final String ERASE = "mailfathom.admin.erase";

    static final List<String> MCP_NAMES = List.of(MAIL, CONTACTS_READ, CONTACTS_WRITE);
    static final List<String> ADMIN_NAMES = List.of(READ, AUDIT, OPERATE, ERASE);

    static final ImmutableMap<String, String> TOOLS = ImmutableMap.<String, String>builder()
            .put("list_accounts", MAIL)
            .put("list_emails", MAIL)
            .put("get_email_content", MAIL)
            .put("search_emails", MAIL)
            .put("count_emails", MAIL)
            .put("list_contacts", CONTACTS_READ)
            .put("get_contact", CONTACTS_READ)
            .put("create_contact", CONTACTS_WRITE)
            .put("update_contact", CONTACTS_WRITE)
            .put("delete_contact", CONTACTS_WRITE)
            .put("promote_contact", CONTACTS_WRITE)
            .buildOrThrow();

    /** Stands for a route that every admin credential may call. */
    static final String ANY = "any";

    static final ImmutableMap<String, String> ROUTES = ImmutableMap.<String, String>builder()
            .put("GET /api/admin/session", ANY)
            .put("GET /api/admin/mailbox/synchronization", READ)
            .put("GET /api/admin/audit", AUDIT)
            .put("GET /api/admin/contacts", AUDIT)
            .put("GET /api/admin/contacts/{id}", AUDIT)
            .put("GET /api/admin/contacts/by-address", AUDIT)
            .put("GET /api/admin/contacts/{id}/export", AUDIT)
            .put("POST /api/admin/contacts", OPERATE)
            .put("PUT /api/admin/contacts/{id}", OPERATE)
            .put("POST /api/admin/contacts/{id}/promotion", OPERATE)
            .put("DELETE /api/admin/contacts/{id}", ERASE)
            .put("DELETE /api/admin/contacts/collected", ERASE)
            .buildOrThrow();

    /** Each use case, and every caller that reaches it: one that holds a single permission, or one that holds none. */
    static final String USE_CASES = """
            AccountListing.list: mailfathom.mail.read
            AttachmentDownloads.open: TICKET_BEARER
            AuditReading.read: mailfathom.admin.audit.read
            Contacts.create: mailfathom.mail.contacts.write mailfathom.admin.operate
            Contacts.erase: mailfathom.mail.contacts.write mailfathom.admin.erase
            Contacts.eraseCollected: mailfathom.admin.erase
            Contacts.export: mailfathom.admin.audit.read
            Contacts.get: mailfathom.mail.contacts.read mailfathom.admin.audit.read
            Contacts.list: mailfathom.mail.contacts.read mailfathom.admin.audit.read
            Contacts.promote: mailfathom.mail.contacts.write mailfathom.admin.operate
            Contacts.update: mailfathom.mail.contacts.write mailfathom.admin.operate
            Counting.count: mailfathom.mail.read
            Forgetful.secret:
            IndexRebuild.finish: PROCESS
            IndexRebuild.keysBelow: PROCESS
            IndexRebuild.position: PROCESS
            IndexRebuild.takeIn: PROCESS
            Reading.read: mailfathom.mail.read
            Searching.list: mailfathom.mail.read
            Searching.search: mailfathom.mail.read
            Sessions.current: mailfathom.admin.read mailfathom.admin.audit.read mailfathom.admin.operate mailfathom.admin.erase admin-with-nothing
            Synchronization.status: mailfathom.admin.read
            """;

    private PermissionTable() {}
}
