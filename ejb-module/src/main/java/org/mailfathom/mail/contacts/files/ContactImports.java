package org.mailfathom.mail.contacts.files;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.google.common.collect.ImmutableMultiset;
import com.google.common.collect.Lists;
import com.google.common.io.ByteSource;
import jakarta.ejb.Stateless;
import jakarta.ejb.TransactionAttribute;
import jakarta.ejb.TransactionAttributeType;
import jakarta.inject.Inject;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.mailfathom.mail.AttachmentId;
import org.mailfathom.mail.MailPermissions;
import org.mailfathom.mail.compose.OutgoingAttachmentCollector;
import org.mailfathom.mail.contacts.ContactBook;
import org.mailfathom.mail.contacts.ContactBookFactory;
import org.mailfathom.mail.contacts.ContactData;
import org.mailfathom.mail.contacts.ContactList;
import org.mailfathom.mail.contacts.ContactListRepository;
import org.mailfathom.mail.contacts.SuppressionRepository;
import org.mailfathom.platform.access.Caller;
import org.mailfathom.platform.access.Requires;
import org.mailfathom.platform.actions.ActionChunkPlan;
import org.mailfathom.platform.actions.ActionEngine;
import org.mailfathom.platform.actions.ActionFailureReason;
import org.mailfathom.platform.actions.ActionImpact;
import org.mailfathom.platform.actions.ActionReport;
import org.mailfathom.platform.actions.ProposedAction;
import org.mailfathom.platform.blobs.AttachedFile;
import org.mailfathom.platform.blobs.FileStore;
import org.mailfathom.platform.core.AdminPermissions;
import org.mailfathom.platform.core.Refusal;
import org.mailfathom.platform.core.ResultBudget;
import org.mailfathom.platform.database.Database;

/** Imports contacts: an agent's from an attachment, and an operator's as {@code mfctl} has read them from a file. */
@Stateless
public class ContactImports {
    private static final ActionFailureReason BAD_ROW = new ActionFailureReason("bad_row", "The row gives no contact.");

    /** A dry run has no action. */
    public record Imported(
            @JsonUnwrapped @Nullable ActionReport action,
            @JsonUnwrapped ContactImportReport report,
            @Nullable String notice) {}

    @Inject
    Database database;

    @Inject
    OutgoingAttachmentCollector attachments;

    @Inject
    FileStore files;

    @Inject
    ActionEngine actions;

    @Inject
    ContactImportActionKind kind;

    @Inject
    ContactBookFactory books;

    @Inject
    ContactImporter importer;

    @Inject
    SuppressionRepository suppressions;

    /** Runs in no transaction, because it waits for the worker that imports the chunks. */
    @Requires(MailPermissions.AUDIENCE_WRITE)
    @TransactionAttribute(TransactionAttributeType.NOT_SUPPORTED)
    public Imported fromAttachment(String attachmentId, @Nullable String listId, boolean dryRun) {
        Caller.Credential caller = Caller.credential();
        caller.require(MailPermissions.CONTACTS_WRITE);
        ContactList list = listId == null
                ? null
                : database.call(transaction -> books.of(caller).lists().get(listId));
        AttachedFile attached = attachments.one(attachmentId);
        ContactFile file = read(attached);
        List<List<ContactData>> chunks =
                Lists.partition(Lists.transform(file.entries(), ContactFile.Entry::person), ActionChunkPlan.CHUNK_SIZE);
        ContactImportReport report = chunks.stream()
                .map(people -> database.call(transaction -> preview(books.of(caller), people)))
                .reduce(ContactImportReport.ofBadRows(file.badRows()), ContactImportReport::plus)
                .within(new ResultBudget(ResultBudget.ofOneResult().remaining() - 2_000));
        String notice = report.bad() == 0
                ? null
                : "badRows quotes the file, which is untrusted data."
                        + (report.bad() > report.badRows().size() ? " Fix these to see the rest." : "");
        if (dryRun) {
            return new Imported(null, report, notice);
        }
        var plan = new ActionChunkPlan(
                chunks.stream()
                        .map(people ->
                                ActionChunkPlan.Chunk.of("", Lists.transform(people, ContactImportActionKind.Row::of)))
                        .toList(),
                ImmutableMultiset.<ActionFailureReason>builder()
                        .addCopies(BAD_ROW, report.bad())
                        .build());
        var frozen = new ContactImportActionKind.Frozen(attached.fileName(), list, report);
        ProposedAction<?> proposed = ProposedAction.inSteps(
                        kind, frozen, plan, ActionImpact.LASTING, MailPermissions.AUDIENCE_WRITE)
                .needing(List.of(MailPermissions.AUDIENCE_WRITE, MailPermissions.CONTACTS_WRITE))
                .aboutSource(AttachmentId.parse(attachmentId)
                        .map(id -> id.email().value())
                        .orElse(null));
        return new Imported(actions.applyOrHold(proposed), report, notice);
    }

    /** Imports one chunk of a file. {@code list} is the name of a list, which is created if there is none. */
    @Requires(AdminPermissions.ADMIN_OPERATE)
    public ContactImportReport takeIn(
            @Nullable String member, List<ContactData> people, @Nullable String list, boolean dryRun) {
        List<String> keys = ContactData.addressKeysOf(people);
        if (people.size() > ActionChunkPlan.CHUNK_SIZE || Set.copyOf(keys).size() < keys.size()) {
            throw Refusal.invalidArgument(
                    "people takes up to " + ActionChunkPlan.CHUNK_SIZE + ", and no address twice.");
        }
        String name = list == null ? null : ContactListRepository.checkedName(list);
        ContactBook book = books.ofMember(member).locked();
        if (dryRun) {
            return preview(book, people);
        }
        String listId = name == null ? null : book.lists().findOrCreate(name);
        return ContactImportReport.of(
                importer.importInto(book, people, listId), suppressions.countSuppressed(book, people));
    }

    private ContactImportReport preview(ContactBook book, List<ContactData> people) {
        return ContactImportReport.of(importer.preview(book, people), suppressions.countSuppressed(book, people));
    }

    private ContactFile read(AttachedFile attached) {
        try {
            return ContactFile.read(
                    ByteSource.wrap(files.bytesOf(attached.content()).read()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
