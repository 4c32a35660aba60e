package org.mailfathom.sync;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadLocalRandom;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;
import org.mailfathom.accounts.Account;
import org.mailfathom.accounts.Problem;
import org.mailfathom.accounts.TokenFault;
import org.mailfathom.config.AccountSettings;
import org.mailfathom.config.ConfigurationException;
import org.mailfathom.database.Disk;
import org.mailfathom.database.Fence;
import org.mailfathom.imap.ImapConnection;
import org.mailfathom.imap.ImapFault;
import org.mailfathom.kernel.DiskFull;
import org.mailfathom.kernel.Signal;

/** The thread of one account: connects, mirrors until the connection fails, and then backs off and connects again. */
final class AccountWorker implements Runnable {
    private static final Logger LOG = Logger.getLogger(AccountWorker.class.getName());

    /** Short enough that a server which is back is soon noticed. */
    private static final Duration LONGEST_PAUSE = Duration.ofMinutes(5);

    /** Providers lock an account after a few wrong passwords, yet now and then reject a right one. */
    private static final Duration AFTER_REJECTION = Duration.ofHours(6);

    private static final Duration LOOK_FOR_NEW_LOGIN = Duration.ofSeconds(2);

    private final Workshop workshop;
    private final AccountSettings account;
    private final ScheduledExecutorService timer;
    private final SyncProgress progress;
    private final Signal signal = new Signal();
    private final Queue<Look> looks = new ConcurrentLinkedQueue<>();
    private volatile @Nullable ImapConnection connection;

    AccountWorker(Workshop workshop, AccountSettings account, ScheduledExecutorService timer) {
        this.workshop = workshop;
        this.account = account;
        this.timer = timer;
        this.progress = new SyncProgress(workshop, account.id());
    }

    SyncProgress.State state() {
        return progress.state();
    }

    /** A worker that is backing off is left to do so. */
    boolean offer(Look look) {
        if (progress.state().failures() > 0) {
            return false;
        }
        looks.add(look);
        signal.raise();
        if (connection instanceof ImapConnection open) {
            open.wake();
        }
        return true;
    }

    void stop() {
        signal.stop();
        if (connection instanceof ImapConnection open) {
            open.close();
        }
    }

    @Override
    public void run() {
        while (!signal.isStopped()) {
            if (Disk.of(workshop.settings.home()).isFull()) {
                signal.rest(Signal.LOOK_FOR_ROOM);
                continue;
            }
            Optional<String> stamp = stamp();
            connection = null;
            try {
                mirror();
            } catch (TokenFault fault) {
                if (fault.isPassing()) {
                    backOff(Optional.of(fault.problem()));
                } else {
                    awaitNewLogin(fault.problem(), stamp);
                }
            } catch (ImapFault fault) {
                if (fault.kind() == ImapFault.Kind.LOGIN_REJECTED) {
                    awaitNewLogin(ImapAdvice.problem(account, fault), stamp);
                } else {
                    // Servers drop a connection now and then. It is a problem when the next one fails too.
                    boolean routine = connection != null && progress.state().failures() == 0;
                    backOff(routine ? Optional.empty() : Optional.of(ImapAdvice.problem(account, fault)));
                }
            } catch (Fence.Lost lost) {
                // It is about to be stopped.
                signal.rest(LONGEST_PAUSE);
            } catch (ConfigurationException unreadableSecret) {
                backOff(Optional.of(
                        new Problem(Problem.Kind.CONFIGURATION, String.valueOf(unreadableSecret.getMessage()))));
            } catch (IOException | RuntimeException | VirtualMachineError e) {
                if (DiskFull.caused(e)) {
                    backOff(Optional.of(Problem.DISK_FULL));
                    continue;
                }
                if (!signal.isStopped()) {
                    LOG.log(Level.SEVERE, "Mirroring account " + account.id() + " failed", e);
                }
                backOff(Optional.of(new Problem(
                        Problem.Kind.INTERNAL,
                        "Mirroring failed with " + e.getClass().getSimpleName() + ". The log has the cause.")));
            }
        }
    }

    private void mirror() throws ImapFault, TokenFault, IOException {
        workshop.database.run(transaction -> {
            if (Account.find(transaction, account.id()).holdsImportedMail()) {
                throw new ConfigurationException(
                        "It holds imported mail, which a mirror would take for deleted. Write local: true again, and give the mail server an account of its own.");
            }
            // The worker before this one may have applied its own rules to the last.
            new FolderList(workshop, account).applyRules(transaction);
        });
        try (ImapConnection opened = workshop.connect(
                account,
                proof -> ImapConnection.open(
                        account.imap(), proof, workshop.settings.sync().timeout()))) {
            connection = opened;
            new Mirror(workshop, account, opened, progress, signal, timer, looks).run();
        }
    }

    /** One second, doubled with each failure in a row, and spread so that accounts do not come back in step. */
    static Duration pauseAfter(int earlierFailures) {
        long millis = Math.min(1_000L << Math.min(earlierFailures, 20), LONGEST_PAUSE.toMillis());
        return Duration.ofMillis(millis - ThreadLocalRandom.current().nextLong(millis / 5));
    }

    private void backOff(Optional<Problem> problem) {
        if (!signal.isStopped()) {
            Duration pause = pauseAfter(progress.state().failures());
            progress.failed(problem, pause);
            signal.rest(pause);
        }
    }

    /** No provider locks an account over a token, and a tenant's consent takes a while to arrive. */
    private void awaitNewLogin(Problem problem, Optional<String> rejected) {
        Duration pause = account.oauth() == null ? AFTER_REJECTION : LONGEST_PAUSE;
        progress.failed(Optional.of(problem), pause);
        Instant until = workshop.clock.instant().plus(pause);
        while (!signal.isStopped()
                && workshop.clock.instant().isBefore(until)
                && stamp().or(() -> rejected).equals(rejected)) {
            signal.rest(LOOK_FOR_NEW_LOGIN);
        }
    }

    private Optional<String> stamp() {
        try {
            return Optional.of(workshop.logins.stampOf(account));
        } catch (RuntimeException unreadableForNow) {
            return Optional.empty();
        }
    }
}
