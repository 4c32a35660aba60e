package org.mailfathom.mail;

import org.mailfathom.platform.core.ActionCreatingPermission;
import org.mailfathom.platform.core.Description;
import org.mailfathom.platform.core.FileReadingPermission;
import org.mailfathom.platform.core.UploadingPermission;

/** The permissions of the mail app. None implies another. Each description completes "This credential may …". */
public final class MailPermissions {
    @Description("list, search and read mail")
    @FileReadingPermission
    public static final String MAIL_READ = "mailfathom.mail.read";

    @Description("have a chat model read mail, and answer from it")
    public static final String ASK = "mailfathom.mail.ask";

    @Description("mark mail read or starred, and write its keywords")
    @ActionCreatingPermission
    public static final String FLAGS_WRITE = "mailfathom.mail.flags.write";

    @Description("move mail, also to the trash, and make and rename folders")
    @ActionCreatingPermission
    public static final String FOLDERS_WRITE = "mailfathom.mail.folders.write";

    @Description("delete mail in the trash, and folders, for good")
    @ActionCreatingPermission(undo = false)
    public static final String DELETE = "mailfathom.mail.delete";

    @Description("unsubscribe from lists")
    @ActionCreatingPermission(undo = false)
    public static final String UNSUBSCRIBE = "mailfathom.mail.unsubscribe";

    @Description("see the rules that it has saved")
    public static final String RULES_READ = "mailfathom.mail.rules.read";

    @Description("save and delete rules for arriving mail")
    @ActionCreatingPermission
    public static final String RULES_WRITE = "mailfathom.mail.rules.write";

    @Description("save, change and delete drafts")
    public static final String DRAFTS_WRITE = "mailfathom.mail.drafts.write";

    @Description("send mail")
    @ActionCreatingPermission(undo = false)
    public static final String SEND = "mailfathom.mail.send";

    @Description("choose when a mail is sent")
    public static final String SCHEDULE_WRITE = "mailfathom.mail.schedule.write";

    @Description("upload files to attach")
    @UploadingPermission(toolCategories = {ToolCategories.DRAFTS, ToolCategories.SENDING})
    public static final String ATTACHMENTS_WRITE = "mailfathom.mail.attachments.write";

    @Description("read and set signatures")
    @ActionCreatingPermission
    public static final String SIGNATURES_WRITE = "mailfathom.mail.signatures.write";

    @Description("read the contact book")
    public static final String CONTACTS_READ = "mailfathom.mail.contacts.read";

    @Description("record, amend, promote and erase contacts")
    @ActionCreatingPermission
    public static final String CONTACTS_WRITE = "mailfathom.mail.contacts.write";

    @Description("see the lists of contacts, who is on them, and who is suppressed")
    public static final String AUDIENCE_READ = "mailfathom.mail.audience.read";

    @Description("change the lists of contacts and the suppressions, and import contacts")
    @ActionCreatingPermission
    public static final String AUDIENCE_WRITE = "mailfathom.mail.audience.write";

    @Description("export the contact book as a file")
    public static final String AUDIENCE_EXPORT = "mailfathom.mail.audience.export";

    @Description("read and fill in templates")
    public static final String TEMPLATES_READ = "mailfathom.mail.templates.read";

    @Description("save and delete templates")
    @ActionCreatingPermission
    public static final String TEMPLATES_WRITE = "mailfathom.mail.templates.write";

    @Description("send a mail to everybody on a list")
    public static final String CAMPAIGNS_SEND = "mailfathom.mail.campaigns.send";

    @Description("see to whom mail was sent and what became of it, and check the sender's domain")
    public static final String DELIVERY_READ = "mailfathom.mail.delivery.read";

    private MailPermissions() {}
}
