package org.mailfathom.mail.sync;

import com.fasterxml.jackson.annotation.JsonInclude;
import jakarta.ejb.Stateless;
import jakarta.inject.Inject;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.mailfathom.mail.accounts.Account;
import org.mailfathom.mail.accounts.SyncProblem;
import org.mailfathom.mail.config.AccountSettings;
import org.mailfathom.mail.config.MailScope;
import org.mailfathom.mail.config.MailSettings;
import org.mailfathom.mail.folders.Folder;
import org.mailfathom.mail.folders.FolderTree;
import org.mailfathom.mail.imap.FolderRole;
import org.mailfathom.mail.mailbox.DownloadQueue;
import org.mailfathom.platform.access.Requires;
import org.mailfathom.platform.cluster.LeaseRepository;
import org.mailfathom.platform.core.AdminPermissions;
import org.mailfathom.platform.database.DiskSpace;
import org.mailfathom.platform.database.Transaction;
import org.mailfathom.platform.search.SearchIndexes;

/** Reports each account's sync state to the operator. It names folders, but no mail. */
@Stateless
public class SyncStatusReport {

    /** {@code switchedOff} are the accounts of the companies that have mail off. A narrowed credential is told of none. */
    public record Status(
            boolean synchronizationEnabled,
            boolean indexRebuilding,
            List<AccountStatus> accounts,
            @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> switchedOff) {}

    /** On a cluster, {@code node} is the process id and host of the node that has the account. */
    public record AccountStatus(
            String account,
            boolean local,
            @Nullable String node,
            String phase,
            @Nullable Instant nextRunDueAt,
            int consecutiveFailureCount,
            @Nullable LastRun lastRun,
            @Nullable String problem,
            List<FolderStatus> folders) {}

    public record LastRun(Instant endedAt, boolean failed) {}

    /**
     * One folder.
     *
     * @param follows the configured names that covered it before a rename
     * @param emailCount as the server counts it
     * @param outstandingEmailCount queued for download
     */
    public record FolderStatus(
            String alias,
            @Nullable FolderRole role,
            boolean mirrored,
            boolean hidden,
            List<String> follows,
            long uidValidity,
            long lastSeenUid,
            int emailCount,
            int outstandingEmailCount,
            boolean complete,
            @Nullable Instant synchronizedAt) {}

    @Inject
    SyncContext context;

    @Inject
    SyncWorkers workers;

    @Inject
    SearchIndexes indexes;

    @Requires(AdminPermissions.ADMIN_READ)
    public Status status() {
        MailSettings mail = MailSettings.of(context.settings);
        List<AccountStatus> accounts = MailScope.ofCaller().stillIn(mail).accounts().stream()
                .map(id -> context.database.call(transaction -> status(transaction, mail.account(id))))
                .toList();
        return new Status(
                !accounts.isEmpty(),
                indexes.isRebuilding(),
                accounts,
                MailScope.ofCaller().narrowed()
                        ? List.of()
                        : MailSettings.accountIdsSwitchedOff(context.settings.live()));
    }

    private AccountStatus status(Transaction transaction, AccountSettings account) {
        // Otherwise each query would check the entities of all earlier accounts for changes.
        transaction.entities().clear();
        Optional<LeaseRepository.Holder> holder = workers.holderOf(account.id());
        SyncProgress.State state = workers.stateOf(account.id(), holder);
        Map<Long, DownloadQueue.Backlog> backlog =
                context.downloadQueue(transaction, account).backlogByFolder();
        List<FolderStatus> folders =
                FolderTree.ofAccount(transaction, account.id()).where(Folder::isSelectable).stream()
                        .map(folder -> new FolderStatus(
                                folder.path(),
                                folder.role(),
                                folder.exposure() != Folder.Exposure.EXCLUDED,
                                folder.exposure() == Folder.Exposure.HIDDEN,
                                folder.followedNames(),
                                folder.checkpoint().uidValidity(),
                                Math.max(0, folder.checkpoint().uidNext() - 1),
                                folder.checkpoint().messageCount(),
                                Optional.ofNullable(backlog.get(folder.id()))
                                        .map(DownloadQueue.Backlog::count)
                                        .orElse(0),
                                account.isLocal() || folder.isComplete(),
                                folder.synchronizedAt().orElse(null)))
                        .toList();
        return new AccountStatus(
                account.id(),
                account.isLocal(),
                holder.map(LeaseRepository.Holder::name).orElse(null),
                state.phase().word,
                state.nextRunDueAt(),
                state.failures(),
                Optional.ofNullable(state.lastRunEndedAt())
                        .map(at -> new LastRun(at, state.failures() > 0))
                        .orElse(null),
                SyncProblem.forOperator(
                        Account.find(transaction, account.id()).problemsOn(DiskSpace.of(context.settings.home()))),
                folders);
    }
}
