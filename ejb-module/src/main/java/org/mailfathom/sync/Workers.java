package org.mailfathom.sync;

import com.google.common.collect.Maps;
import com.google.common.util.concurrent.Uninterruptibles;
import jakarta.inject.Inject;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ThreadFactory;
import org.mailfathom.access.Caller;
import org.mailfathom.accounts.Account;
import org.mailfathom.config.AccountSettings;
import org.mailfathom.kernel.Alarms;
import org.mailfathom.kernel.Component;
import org.mailfathom.mailbox.FolderTree;
import org.mailfathom.mailbox.ImportedMail;

/** The workers of all accounts. Each has a thread of its own, so one account's fault stops no other. */
@Component
public final class Workers {
    private static final Duration PATIENCE = Duration.ofSeconds(2);

    private record Running(AccountWorker worker, Thread thread) {}

    private final Workshop workshop;
    private final Alarms alarms;
    private final Map<String, AccountSettings> followed = new HashMap<>();
    private final Map<String, Running> running = new ConcurrentHashMap<>();

    /** Told to stop, and perhaps not yet ended. */
    private final Map<String, Thread> leaving = new ConcurrentHashMap<>();

    @Inject
    public Workers(Workshop workshop, Alarms alarms) {
        this.workshop = workshop;
        this.alarms = alarms;
    }

    /**
     * Stops the workers of the accounts that are gone or changed, and applies the new folder rules to what is stored.
     * Gives the ids of those that were stopped.
     */
    public synchronized Set<String> prepareFor(List<AccountSettings> accounts) {
        List<AccountSettings> fresh = accounts.stream()
                .filter(account -> !account.equals(followed.get(account.id())))
                .toList();
        fresh.forEach(this::applyRules);
        Set<String> outdated = Set.copyOf(Maps.filterValues(followed, account -> !accounts.contains(account))
                .keySet());
        outdated.forEach(this::dismiss);
        return outdated;
    }

    /** Gives each account that has a mail server, and no worker, its own. */
    public synchronized void start(ThreadFactory threads) {
        for (AccountSettings account : workshop.settings.accounts()) {
            if (followed.putIfAbsent(account.id(), account) == null && !account.isLocal()) {
                var worker = new AccountWorker(workshop, account, alarms.timer());
                Thread before = leaving.get(account.id());
                Thread thread = threads.newThread(() -> Caller.Unprivileged.PROCESS.run(() -> {
                    if (before != null) {
                        Uninterruptibles.joinUninterruptibly(before);
                    }
                    worker.run();
                }));
                running.put(account.id(), new Running(worker, thread));
                thread.start();
            }
        }
    }

    /** Gives the threads, which are about to end. */
    public synchronized List<Thread> stop() {
        List.copyOf(followed.keySet()).forEach(this::dismiss);
        return List.copyOf(leaving.values());
    }

    public boolean areAlive() {
        return running.values().stream()
                .allMatch(one -> one.thread().isAlive() || one.thread().getState() == Thread.State.NEW);
    }

    /** Nothing is storing that account's mail, or still about to. */
    public boolean hasLeft(String accountId) {
        return !running.containsKey(accountId) && !(leaving.get(accountId) instanceof Thread last && last.isAlive());
    }

    /** Has the mirror read these folders now, and says whether it did so in time. If not, it still will. */
    public boolean look(String accountId, Collection<Long> folderIds) {
        return take(accountId, new Look(folderIds, Look.Aim.THESE, new CountDownLatch(1)));
    }

    /** Like {@link #look}, and if mail has left one of them, the mirror also finds where it went. */
    public boolean trace(String accountId, Collection<Long> folderIds) {
        return take(accountId, new Look(folderIds, Look.Aim.AND_WHERE_MAIL_WENT, new CountDownLatch(1)));
    }

    /** Likewise for the list of folders, and each of them. */
    public boolean lookAtAll(String accountId) {
        return take(accountId, new Look(List.of(), Look.Aim.ALL, new CountDownLatch(1)));
    }

    public int failuresOf(String accountId) {
        return stateOf(accountId).failures();
    }

    SyncProgress.State stateOf(String accountId) {
        return running.get(accountId) instanceof Running one ? one.worker().state() : SyncProgress.State.NONE;
    }

    private boolean take(String accountId, Look look) {
        return running.get(accountId) instanceof Running one && one.worker().take(look, PATIENCE);
    }

    private void dismiss(String accountId) {
        followed.remove(accountId);
        if (running.get(accountId) instanceof Running one) {
            one.worker().stop();
            leaving.put(accountId, one.thread());
            running.remove(accountId);
        }
    }

    private void applyRules(AccountSettings account) {
        workshop.database.run(transaction -> {
            new FolderList(workshop, account).applyRules(transaction);
            // An earlier earliestDate makes mail wanted in folders that were complete.
            Set<Long> lacking =
                    workshop.wanted(transaction, account).backlogByFolder().keySet();
            FolderTree.of(transaction, List.of(account.id()))
                    .where(folder -> lacking.contains(folder.id()))
                    .forEach(folder -> folder.markOutstanding(true));
            if (account.isLocal()) {
                Account row = Account.find(transaction, account.id());
                if (!row.hasUnfinishedImport()) {
                    row.report(ImportedMail.problemsOf(account, FolderTree.of(transaction, List.of(account.id()))));
                }
            }
        });
        workshop.indexer.wake();
    }
}
