package org.mailfathom.mail.maintenance;

import static java.util.Objects.requireNonNullElse;

import jakarta.ejb.Stateless;
import jakarta.ejb.TransactionAttribute;
import jakarta.ejb.TransactionAttributeType;
import jakarta.inject.Inject;
import java.time.Duration;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.mailfathom.mail.accounts.Account;
import org.mailfathom.mail.config.MailScope;
import org.mailfathom.mail.config.MailSettings;
import org.mailfathom.mail.folders.Folder;
import org.mailfathom.mail.folders.FolderTree;
import org.mailfathom.mail.mailbox.ErasableEmails;
import org.mailfathom.mail.mailbox.KeptMail;
import org.mailfathom.platform.access.Requires;
import org.mailfathom.platform.config.Settings;
import org.mailfathom.platform.core.AdminPermissions;
import org.mailfathom.platform.core.JobId;
import org.mailfathom.platform.core.Refusal;
import org.mailfathom.platform.database.Database;
import org.mailfathom.platform.database.Transaction;
import org.mailfathom.platform.jobs.Job;
import org.mailfathom.platform.maintenance.CompactionScheduler;
import org.mailfathom.platform.maintenance.MemberErasure;
import org.mailfathom.platform.maintenance.MemberErasureParticipant;

/**
 * Erases mail that is no longer mirrored, one batch with each call, and changes nothing on a mail server. Each batch
 * schedules the compaction that removes its bytes from the files. It commits by itself, since it then waits for the disk
 * and the index.
 */
@Stateless
@TransactionAttribute(TransactionAttributeType.NOT_SUPPORTED)
public class UnmirroredMailErasure {
    /** Either a folder, with its excluded subfolders; or the mail that has been deleted on the server. */
    public record FolderTarget(
            @Nullable String account,
            @Nullable String folder,
            @Nullable Boolean deleted) {}

    /** The emails in {@code keptEmailCount} are in a mirrored folder too, and stay. */
    public record ErasurePreview(
            String account,
            @Nullable String folder,
            long erasableEmailCount,
            long erasableByteCount,
            long keptEmailCount) {}

    /** {@code compaction} is the job after which no file holds the mail. */
    public record Erased(
            String account, @Nullable String folder, int erasedEmailCount, boolean emailsRemain, JobId compaction) {}

    @Inject
    Database database;

    @Inject
    Settings settings;

    @Inject
    EmailEraser eraser;

    @Inject
    CompactionScheduler compactions;

    @Requires(AdminPermissions.ADMIN_ERASE)
    public ErasurePreview previewFolder(FolderTarget target) {
        return database.call(transaction -> previewOf(mailOf(transaction, target), target.folder()));
    }

    @Requires(AdminPermissions.ADMIN_ERASE)
    public Erased eraseFolder(FolderTarget target) {
        return erase(transaction -> mailOf(transaction, target), eraser::eraseEmailBatch, target.folder());
    }

    @Requires(AdminPermissions.ADMIN_ERASE)
    public ErasurePreview previewAccount(@Nullable String account) {
        return database.call(transaction -> previewOf(eraser.mailOfRemoved(transaction, account), null));
    }

    @Requires(AdminPermissions.ADMIN_ERASE)
    public Erased eraseAccount(@Nullable String account) {
        return erase(transaction -> eraser.mailOfRemoved(transaction, account), eraser::eraseAccountBatch, null);
    }

    private Erased erase(
            Function<Transaction, ErasableEmails> finding,
            Function<ErasableEmails, MemberErasureParticipant.Batch> erasing,
            @Nullable String folder) {
        record Committed(Erased erased, Runnable afterCommit) {}
        Committed committed = database.call(transaction -> {
            ErasableEmails emails = finding.apply(transaction);
            MemberErasureParticipant.Batch batch = erasing.apply(emails);
            Job compaction = compactions.schedule(batch.more() ? MemberErasure.UNFINISHED_DELAY : Duration.ZERO);
            return new Committed(
                    new Erased(emails.accountId(), folder, batch.erasedCount(), batch.more(), compaction.id()),
                    batch.afterCommit());
        });
        database.run(Transaction::flushToDisk);
        committed.afterCommit().run();
        return committed.erased();
    }

    private static ErasurePreview previewOf(ErasableEmails emails, @Nullable String folder) {
        ErasableEmails.Size size = emails.size();
        return new ErasurePreview(
                emails.accountId(),
                folder,
                size.count(),
                size.sizeBytes(),
                emails.folderIds().isEmpty() ? 0 : emails.keptCount());
    }

    private ErasableEmails mailOf(Transaction transaction, FolderTarget target) {
        String account = MailScope.ofCaller().oneAdministered(target.account());
        if ((target.folder() == null) != requireNonNullElse(target.deleted(), false)) {
            throw Refusal.invalidArgument("Give either folder or deleted, and not both.");
        }
        FolderTree tree = FolderTree.ofAccount(transaction, account);
        if (target.folder() == null) {
            if (!tree.isComplete() && !Account.find(transaction, account).isLocal()) {
                throw Refusal.of(
                        Refusal.Code.CONFLICT,
                        "The mirror is not complete, so mail that has only been moved would be taken for deleted. Try again when it is.");
            }
            // The archive goes only once the operator has turned it off.
            return MailSettings.of(settings).keepsDeleted(account)
                    ? ErasableEmails.deleted(transaction, account)
                    : new KeptMail(transaction, account).withAllDeleted();
        }
        Folder named = tree.named(target.folder());
        if (named.exposure() != Folder.Exposure.EXCLUDED) {
            throw Refusal.invalidArgument(
                    "That folder is still mirrored, and its mail would come back. First write it under folders.exclude.");
        }
        return ErasableEmails.in(
                transaction,
                account,
                tree
                        .where(folder -> folder.exposure() == Folder.Exposure.EXCLUDED
                                && tree.withAncestors(folder).anyMatch(above -> above.id() == named.id()))
                        .stream()
                        .map(Folder::id)
                        .toList());
    }
}
