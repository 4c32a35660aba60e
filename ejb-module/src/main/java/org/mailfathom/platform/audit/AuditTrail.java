package org.mailfathom.platform.audit;

import com.google.common.collect.Lists;
import jakarta.inject.Inject;
import jakarta.transaction.Transactional;
import jakarta.transaction.Transactional.TxType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.logging.Logger;
import org.mailfathom.platform.background.BackgroundTask;
import org.mailfathom.platform.config.Settings;
import org.mailfathom.platform.core.Component;
import org.mailfathom.platform.core.Json;
import org.mailfathom.platform.core.SpaceSeparatedLists;
import org.mailfathom.platform.database.Database;
import org.mailfathom.platform.database.Transaction;

/**
 * Takes events from any thread, and stores them once a second: H2's file grows with each commit, and a read should not
 * wait for one. So a call's rollback keeps its event, and a failure here never fails a call. It uses SQL, for the batch
 * insert and because the last batch is written while the container stops.
 */
@Component
public class AuditTrail extends BackgroundTask {
    private static final Logger LOG = Logger.getLogger(AuditTrail.class.getName());
    private static final Duration WRITE_INTERVAL = Duration.ofSeconds(1);
    private static final Duration EXPIRY_INTERVAL = Duration.ofHours(1);
    private static final int MAX_WAITING = 50_000;

    /** The resources that the credential reached decide who may read the event. */
    private record Entry(AuditEvent event, String member, List<String> resources) {}

    private final Settings.AuditSettings settings;
    private final Database database;
    private final Clock clock;
    private final BlockingQueue<Entry> waiting = new LinkedBlockingQueue<>(MAX_WAITING);
    private final AtomicLong dropped = new AtomicLong();
    private Instant nextExpiry = Instant.EPOCH;

    @Inject
    public AuditTrail(Settings settings, Database database, Clock clock) {
        super("Writing the audit", WRITE_INTERVAL);
        this.settings = settings.audit();
        this.database = database;
        this.clock = clock;
    }

    public void record(AuditEvent event, String member, List<String> resources) {
        if (!waiting.offer(new Entry(event, member, resources))) {
            dropped.incrementAndGet();
        }
    }

    @Override
    protected boolean runOnce() {
        flush();
        return false;
    }

    @Override
    public void close(Database closing) {
        flush(closing);
    }

    /** Stores all that has been recorded so far, outside the caller's transaction. What cannot be stored keeps waiting. */
    @Transactional(TxType.NOT_SUPPORTED)
    public void flush() {
        flush(database);
    }

    private synchronized void flush(Database into) {
        List<Entry> entries = List.copyOf(waiting);
        if (!entries.isEmpty()) {
            into.run(transaction -> transaction.batch("""
                    insert into audit_event (id, happened_at, surface, credential, member_name, subject, operation, outcome, permission, ids, accounts)
                    values (nextval('audit_ids'), ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)""", entries, entry -> {
                AuditEvent event = entry.event();
                return Transaction.values(
                        event.at().toEpochMilli(),
                        event.surface(),
                        event.credential(),
                        entry.member(),
                        event.subject(),
                        event.operation(),
                        event.outcome(),
                        event.permission(),
                        SpaceSeparatedLists.join(event.ids()),
                        SpaceSeparatedLists.join(entry.resources()));
            }));
            waiting.drainTo(new ArrayList<>(), entries.size());
            appendToLog(entries);
        }
        if (dropped.get() > 0) {
            LOG.severe(dropped.getAndSet(0)
                    + " events are missing from the audit, which could not be written for too long");
        }
        Instant now = clock.instant();
        if (!now.isBefore(nextExpiry)) {
            into.run(transaction -> transaction.update(
                    "delete from audit_event where happened_at < ?", keptSince().toEpochMilli()));
            nextExpiry = now.plus(EXPIRY_INTERVAL);
        }
    }

    public Instant keptSince() {
        return clock.instant().minus(settings.retention());
    }

    /** Opens the file anew each time, so that it can be rotated by renaming it. */
    private void appendToLog(List<Entry> entries) {
        if (settings.logFile() instanceof Path file) {
            try {
                Files.write(
                        file,
                        Lists.transform(entries, entry -> Json.of(entry.event())),
                        StandardOpenOption.CREATE,
                        StandardOpenOption.APPEND);
            } catch (IOException e) {
                LOG.severe(entries.size() + " events are missing from the audit's log file: " + e);
            }
        }
    }
}
