package org.mailfathom.lifecycle;

import com.google.common.collect.Iterables;
import com.google.common.util.concurrent.Uninterruptibles;
import jakarta.inject.Inject;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadFactory;
import org.mailfathom.access.Caller;
import org.mailfathom.access.Credentials;
import org.mailfathom.audit.AuditTrail;
import org.mailfathom.config.Settings;
import org.mailfathom.contacts.ContactCollector;
import org.mailfathom.database.BatchTables;
import org.mailfathom.database.Database;
import org.mailfathom.database.Disk;
import org.mailfathom.jobs.JobRows;
import org.mailfathom.kernel.Component;
import org.mailfathom.kernel.Crew;
import org.mailfathom.mailbox.RawStore;
import org.mailfathom.outreach.Returns;
import org.mailfathom.search.Indexer;
import org.mailfathom.search.MailIndex;
import org.mailfathom.sorting.Sorter;
import org.mailfathom.sync.Workers;
import org.mailfathom.transfer.DeskServer;
import org.mailfathom.upkeep.Works;
import org.mailfathom.webhooks.Dispatcher;

/** The background work, started and stopped in order. It needs no container, only threads. */
@Component
public final class Engine {
    private static final Duration STOP_WITHIN = Duration.ofSeconds(10);

    private final Settings settings;
    private final Database database;
    private final Credentials credentials;
    private final RawStore rawStore;
    private final MailIndex index;
    private final Indexer indexer;
    private final Workers workers;
    private final AuditTrail audit;
    private final ContactCollector collector;
    private final Sorter sorter;
    private final Returns returns;
    private final Dispatcher webhooks;
    private final Changes changes;
    private final Enrichment enrichment;
    private final Reloading reloading;
    private final Works jobs;
    private final Crew crew;
    private final DeskServer desk;
    private final Sharing sharing;
    private final List<Thread> threads = new CopyOnWriteArrayList<>();

    @Inject
    public Engine(
            Settings settings,
            Database database,
            Credentials credentials,
            RawStore rawStore,
            MailIndex index,
            Indexer indexer,
            Workers workers,
            AuditTrail audit,
            ContactCollector collector,
            Sorter sorter,
            Returns returns,
            Dispatcher webhooks,
            Changes changes,
            Enrichment enrichment,
            Reloading reloading,
            Works jobs,
            Crew crew,
            DeskServer desk,
            Sharing sharing) {
        this.sharing = sharing;
        this.crew = crew;
        this.settings = settings;
        this.database = database;
        this.credentials = credentials;
        this.rawStore = rawStore;
        this.index = index;
        this.indexer = indexer;
        this.workers = workers;
        this.audit = audit;
        this.collector = collector;
        this.sorter = sorter;
        this.returns = returns;
        this.webhooks = webhooks;
        this.changes = changes;
        this.enrichment = enrichment;
        this.reloading = reloading;
        this.jobs = jobs;
        this.desk = desk;
    }

    public void start(ThreadFactory factory, ScheduledExecutorService timer) throws IOException {
        reloading.store(settings.roster());
        database.run(transaction -> {
            // Another node may be running one.
            if (!settings.isShared()
                    || new JobRows(transaction)
                            .where("slot > '' and state = 'OUTSTANDING'")
                            .isEmpty()) {
                BatchTables.clear(transaction);
            }
        });
        rawStore.clearScratch();
        index.open();
        crew.use(factory);
        List<Runnable> work = new ArrayList<>(List.of(
                indexer::follow,
                audit::follow,
                collector::follow,
                sorter::follow,
                returns::follow,
                () -> webhooks.follow(factory),
                changes.prepare(factory, timer),
                () -> reloading.follow(factory)));
        work.addAll(enrichment.prepare());
        reloading.put(settings.roster(), credentials.keys(), factory);
        // Only now: a start needs its few writes, to serve what is stored.
        Disk.of(settings.home()).keepFree(settings.storage().keepFreeBytes());
        work.add(desk.prepare(factory));
        work.addAll(sharing.prepare(factory));
        for (Runnable task : work) {
            threads.add(factory.newThread(() -> Caller.Unprivileged.PROCESS.run(task)));
        }
        threads.forEach(Thread::start);

        jobs.open();
    }

    public boolean isRunning() {
        return !threads.isEmpty() && threads.stream().allMatch(Thread::isAlive) && workers.areAlive();
    }

    public boolean isReady() {
        try {
            return isRunning()
                    && !database.call(transaction -> transaction.numbers("select 1"))
                            .isEmpty();
        } catch (RuntimeException databaseDown) {
            return false;
        }
    }

    /** The database given takes what is still to be stored. */
    public void stop(Database closing) throws IOException {
        reloading.stop();
        sharing.stop();
        jobs.close();
        desk.stop();
        sorter.stop();
        returns.stop();
        webhooks.stop();
        changes.stop();
        List<Thread> mirrors = workers.stop();
        enrichment.stop();
        indexer.stop();
        audit.stop();
        collector.stop();
        long deadline = System.nanoTime() + STOP_WITHIN.toNanos();
        for (Thread thread : Iterables.concat(mirrors, threads)) {
            Uninterruptibles.joinUninterruptibly(
                    thread, Duration.ofNanos(Math.max(1_000_000, deadline - System.nanoTime())));
        }
        jobs.awaitRest(Duration.ofNanos(Math.max(0, deadline - System.nanoTime())));
        // The room was kept for these last writes.
        Disk.of(settings.home()).keepFree(0);
        try {
            changes.finish(closing);
            audit.flush(closing);
            sharing.finish(closing);
        } finally {
            index.close();
        }
    }
}
