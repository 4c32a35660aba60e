package org.mailfathom.lifecycle;

import jakarta.inject.Inject;
import java.time.Clock;
import java.time.Instant;
import org.mailfathom.access.CredentialRegister;
import org.mailfathom.accounts.AccountRegister;
import org.mailfathom.config.Roster;
import org.mailfathom.database.Database;
import org.mailfathom.database.Disk;
import org.mailfathom.database.ServerKey;
import org.mailfathom.kernel.Component;
import org.mailfathom.review.Actions;
import org.mailfathom.rules.RuleBook;

/** Stores who is in the configuration, and ends what a credential that has gone for good has left behind. */
@Component
public final class RosterStore {
    private final Database database;
    private final ServerKey serverKey;
    private final Clock clock;

    @Inject
    public RosterStore(Database database, ServerKey serverKey, Clock clock) {
        this.database = database;
        this.serverKey = serverKey;
        this.clock = clock;
    }

    /** Refuses, and stores nothing, if a member or an account would inherit another's data. */
    void store(Roster roster) {
        Instant now = clock.instant();
        // The key is made in a transaction of its own, so that a refusal does not take it back.
        serverKey.databaseIdentity();
        Disk.fromTheReserve(() -> database.run(transaction -> {
            AccountRegister.update(transaction, roster, serverKey, now);
            for (String credential : new CredentialRegister(transaction, serverKey, now).update(roster)) {
                Actions.withdrawAllOf(transaction, credential, now);
                RuleBook.stopAllOf(transaction, credential);
            }
        }));
    }
}
