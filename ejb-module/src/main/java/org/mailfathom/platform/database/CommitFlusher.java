package org.mailfathom.platform.database;

import jakarta.enterprise.event.Event;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.event.TransactionPhase;
import jakarta.inject.Inject;
import org.mailfathom.platform.config.Settings;
import org.mailfathom.platform.core.Component;

/** Puts a commit on the disk for code that runs inside the transaction, where {@link Transaction#flushToDisk} would come too early. */
@Component
public final class CommitFlusher {
    record Requested() {}

    @Inject
    Settings settings;

    @Inject
    Event<Requested> requests;

    /** Flushes when the caller's transaction has committed, before its method returns; or at once, if there is none. */
    public void flushAfterCommit() {
        // PostgreSQL flushes each commit itself.
        if (settings.database() == null) {
            requests.fire(new Requested());
        }
    }

    void flush(@Observes(during = TransactionPhase.AFTER_SUCCESS) Requested unused) {
        H2DatabaseFile.of(settings.home()).flush();
    }
}
