package org.mailfathom.platform.actions;

import com.google.auto.service.AutoService;
import com.google.common.collect.Comparators;
import jakarta.enterprise.event.Event;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Inject;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.mailfathom.platform.audit.AuditTrail;
import org.mailfathom.platform.blobs.FileStore;
import org.mailfathom.platform.config.Settings;
import org.mailfathom.platform.config.SettingsEvent;
import org.mailfathom.platform.core.Component;
import org.mailfathom.platform.database.Database;
import org.mailfathom.platform.database.Transaction;
import org.mailfathom.platform.erasure.MemberErasureEvent;
import org.mailfathom.platform.erasure.OwnedTable;
import org.mailfathom.platform.erasure.OwnedTables;
import org.mailfathom.platform.erasure.ResourceErasureEvent;

/** Deletes the inputs, rows and files of actions that ended long enough ago, and those of an erased member or resource. */
@Component
@AutoService(OwnedTables.class)
public final class ActionCleanup implements OwnedTables {
    private static final Logger LOG = Logger.getLogger(ActionCleanup.class.getName());
    private static final Duration INTERVAL = Duration.ofMinutes(15);

    /** A CDI event, fired in the transaction of each cleanup, for what an app keeps beside its actions. */
    public record Running(Transaction transaction, Instant now, Instant auditKeptSince) {}

    @Inject
    Database database;

    @Inject
    FileStore files;

    @Inject
    AuditTrail audit;

    @Inject
    ActionKindRegistry kinds;

    @Inject
    Event<Running> events;

    @Inject
    Clock clock;

    private Instant nextRun = Instant.EPOCH;

    @Override
    public List<OwnedTable> tables() {
        return List.of(OwnedTable.ofMember("action"), OwnedTable.ofRequester("unreviewed_change"));
    }

    /** Says whether a cleanup is due, and if so counts it as begun. */
    boolean takeTurn() {
        boolean due = clock.instant().isAfter(nextRun);
        if (due) {
            nextRun = clock.instant().plus(INTERVAL);
        }
        return due;
    }

    void run() {
        Instant inputsSince = clock.instant().minus(ActionRepository.INPUT_RETENTION);
        String ended = " from action where due_at is null and changed_at < ?";
        try {
            database.run(transaction -> {
                transaction.update(
                        "delete from action_input where action_id in (select id" + ended + ")",
                        inputsSince.toEpochMilli());
                // An idempotency key lasts as long as its row.
                transaction.update(
                        "delete" + ended,
                        Comparators.min(inputsSince, audit.keptSince()).toEpochMilli());
                events.fire(new Running(transaction, clock.instant(), audit.keptSince()));
            });
            files.deleteUnheld();
        } catch (RuntimeException e) {
            LOG.log(Level.WARNING, "Old actions and files could not be deleted. The next cleanup tries again", e);
        }
    }

    /**
     * The default owner's rows pass to the first member whom the configuration names, but its actions do not. Nobody can
     * undo those any more, and that member's erasures would miss the people in them.
     */
    void forgetInversesOfDefaultOwner(@Observes SettingsEvent.Enforcing enforcing) {
        if (enforcing.live().member(Settings.DEFAULT_OWNER).isEmpty()) {
            database.run(transaction -> transaction.update(
                    "delete from action_input where inverse is not null and action_id in (select id from action where member_name = ?)",
                    Settings.DEFAULT_OWNER));
        }
    }

    void eraseMember(@Observes MemberErasureEvent erasure) {
        new ActionErasure(erasure.transaction(), erasure.now()).forgetWhere("member_name = ?", erasure.member());
    }

    /** Resources of different kinds may have the same id. */
    void eraseResource(@Observes ResourceErasureEvent erasure) {
        String clause = "account_id = ? and kind = any(?)";
        Set<String> names =
                kinds.namesOf(kind -> kind.definition().lane().resourceKind().equals(erasure.kind()));
        new ActionErasure(erasure.transaction(), erasure.now()).forgetWhere(clause, erasure.id(), names);
        erasure.transaction().update("delete from action where " + clause, erasure.id(), names);
    }
}
