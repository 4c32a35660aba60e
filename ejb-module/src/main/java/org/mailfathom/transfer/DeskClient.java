package org.mailfathom.transfer;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Stopwatch;
import com.google.common.util.concurrent.Uninterruptibles;
import java.io.IOException;
import java.net.SocketException;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import org.mailfathom.config.Home;
import org.mailfathom.kernel.Refusal;
import org.mailfathom.mailbox.ImportedMail;

/** The desk of the server that runs on a home. */
public record DeskClient(Home home) implements Desk {
    /** What a snapshot's directory holds. */
    public static final String INDEX = "index";

    public static final String DATABASE = "database.zip";

    /** A server follows its configuration within a second or two. */
    private static final Duration KNOWS_A_NEW_ACCOUNT_WITHIN = Duration.ofSeconds(10);

    public boolean isServed() {
        try {
            DeskLine.reach(home, SocketChannel::open).close();
            return true;
        } catch (IOException nobodyListens) {
            return false;
        }
    }

    /** Has the server fill {@link Home#snapshot}. The caller holds {@link Home#backupLock}, and deletes it. */
    public void snapshot() throws IOException {
        ask(new DeskLine.Errand(null, null, null, null));
    }

    /** Refuses a configuration in which a member or an account would inherit another's data. */
    public void check(String configuration) throws IOException {
        ask(new DeskLine.Errand(null, null, null, configuration));
    }

    @Override
    public void requireUnused(String accountId) throws IOException {
        ask(new DeskLine.Errand(null, null, accountId, null));
    }

    @Override
    public ImportedMail.Count takeIn(Intake intake) throws IOException {
        var waited = Stopwatch.createStarted();
        while (true) {
            try {
                return requireNonNull(
                        ask(new DeskLine.Errand(intake, null, null, null)).taken());
            } catch (Refusal refusal) {
                if (refusal.code() != Refusal.Code.NOT_FOUND
                        || waited.elapsed().compareTo(KNOWS_A_NEW_ACCOUNT_WITHIN) > 0) {
                    throw refusal;
                }
                Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(200));
            }
        }
    }

    @Override
    public Given giveOut(Outtake outtake) throws IOException {
        return requireNonNull(
                ask(new DeskLine.Errand(null, outtake, null, null)).given());
    }

    private DeskLine.Answer ask(DeskLine.Errand errand) throws IOException {
        Refusal gone =
                Refusal.of(Refusal.Code.CONFLICT, "The server has stopped in the middle. Run the same command again.");
        DeskLine.Answer answer;
        try (SocketChannel channel = DeskLine.reach(home, SocketChannel::open)) {
            DeskLine.send(channel, errand);
            answer = DeskLine.receive(channel, DeskLine.Answer.class).orElseThrow(() -> gone);
        } catch (SocketException broken) {
            throw gone;
        }
        if (answer.refused() instanceof Refusal.Code code) {
            throw Refusal.of(code, requireNonNull(answer.advice()));
        }
        return answer;
    }
}
