package org.mailfathom.lifecycle;

import jakarta.inject.Inject;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.mailfathom.access.CredentialRegister;
import org.mailfathom.accounts.AccountRegister;
import org.mailfathom.config.Roster;
import org.mailfathom.database.Database;
import org.mailfathom.database.Disk;
import org.mailfathom.database.ServerKey;
import org.mailfathom.kernel.Component;
import org.mailfathom.nodes.Node;
import org.mailfathom.review.Actions;
import org.mailfathom.rules.RuleBook;

/** Stores who is in the configuration, and ends what a credential that has gone for good has left behind. */
@Component
public final class RosterStore {
    private final Database database;
    private final ServerKey serverKey;
    private final Node node;
    private final Clock clock;

    @Inject
    public RosterStore(Database database, ServerKey serverKey, Node node, Clock clock) {
        this.node = node;
        this.database = database;
        this.serverKey = serverKey;
        this.clock = clock;
    }

    /** Refuses, and stores nothing, if a member or an account would inherit another's data. */
    void store(Roster roster) {
        Instant now = clock.instant();
        // What only this node's file lacks has not been removed.
        boolean agreed = !node.isAtOdds();
        // The key is made in a transaction of its own, so that a refusal does not take it back.
        serverKey.databaseIdentity();
        Disk.fromTheReserve(() -> database.run(transaction -> {
            AccountRegister.update(transaction, roster, serverKey, now);
            var credentials = new CredentialRegister(transaction, serverKey, now);
            List<String> gone = new ArrayList<>(credentials.update(roster));
            if (agreed) {
                AccountRegister.markRemoved(transaction, roster, now);
                gone.addAll(credentials.markRemoved(roster));
            }
            for (String credential : gone) {
                Actions.withdrawAllOf(transaction, credential, now);
                RuleBook.stopAllOf(transaction, credential);
            }
        }));
    }
}
