package org.mailfathom.lifecycle;

import com.google.common.collect.Maps;
import jakarta.inject.Inject;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadFactory;
import org.mailfathom.config.Settings;
import org.mailfathom.database.Database;
import org.mailfathom.kernel.Component;
import org.mailfathom.kernel.Signal;
import org.mailfathom.nodes.LeaseRows;
import org.mailfathom.nodes.Leases;
import org.mailfathom.nodes.Node;
import org.mailfathom.review.ActionRunner;
import org.mailfathom.sync.Workers;
import org.mailfathom.sync.WriteLines;

/** The background work of a node among others: it keeps its leases, and has the mirrors follow them. */
@Component
public final class Sharing {

    private final Settings settings;
    private final Database database;
    private final Node node;
    private final Leases leases;
    private final Workers workers;
    private final WriteLines lines;
    private final ActionRunner actions;
    private final Signal beats = new Signal();
    private final Signal turns = new Signal();
    private final Signal looks = new Signal();
    private Map<String, String> reported = Map.of();

    @Inject
    public Sharing(
            Settings settings,
            Database database,
            Node node,
            Leases leases,
            Workers workers,
            WriteLines lines,
            ActionRunner actions) {
        this.settings = settings;
        this.database = database;
        this.node = node;
        this.leases = leases;
        this.workers = workers;
        this.lines = lines;
        this.actions = actions;
    }

    /** Gives what each thread is to run. The beat has its own, since a turn may wait for a dead node's locks. */
    List<Runnable> prepare(ThreadFactory threads) {
        if (!settings.isShared()) {
            return List.of();
        }
        node.beat();
        return List.of(
                () -> repeat(beats, "Telling the other nodes that this one is alive", Node.TURN, node::beat),
                () -> repeat(turns, "Sharing out the accounts", Node.TURN, () -> takeTurn(threads)),
                () -> repeat(looks, "Answering the other nodes", Duration.ofMillis(200), workers::answerOtherNodes));
    }

    void stop() {
        List.of(beats, turns, looks).forEach(Signal::stop);
    }

    void finish(Database closing) {
        if (settings.isShared()) {
            node.leave(closing);
        }
    }

    private void takeTurn(ThreadFactory threads) {
        try {
            node.share(account -> workers.isAtRest(account) && actions.isAtRest(account));
        } finally {
            // Also with the database out of reach, when the leases lapse by themselves.
            workers.start(threads);
        }
        lines.closeIdleUnless(leases::holds);
        Map<String, String> states = workers.states();
        Map<String, String> changed =
                Maps.filterEntries(states, state -> !state.getValue().equals(reported.get(state.getKey())));
        if (!changed.isEmpty()) {
            database.run(transaction -> new LeaseRows(transaction).report(leases.nodeId(), changed));
        }
        reported = states;
    }

    /** With no long pause after a fault, which a lease would not outlast. */
    private static void repeat(Signal signal, String what, Duration rest, Runnable step) {
        signal.repeat(what, rest, rest, () -> {
            step.run();
            return false;
        });
    }
}
