package org.mailfathom.outbox;

import jakarta.inject.Inject;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.mailfathom.composing.Composed;
import org.mailfathom.composing.Writing;
import org.mailfathom.imap.ImapFault;
import org.mailfathom.imap.WritableFolder;
import org.mailfathom.kernel.Component;
import org.mailfathom.kernel.EmailId;
import org.mailfathom.mailbox.Location;
import org.mailfathom.mime.Traits;
import org.mailfathom.review.ActionKind;
import org.mailfathom.review.Attempt;
import org.mailfathom.review.Conclusion;
import org.mailfathom.review.Counts;
import org.mailfathom.review.Lane;
import org.mailfathom.review.Manner;
import org.mailfathom.review.Mutation;
import org.mailfathom.review.Outcome;
import org.mailfathom.review.Setback;
import org.mailfathom.review.Sources;
import org.mailfathom.sync.WriteLines;

/** Marks the mail that a sent one answered, so that the owner's own client shows it as answered or forwarded. */
@Component
public final class AnswerMarking implements ActionKind<Composed.Answered> {
    private final WriteLines lines;
    private final Sources sources;
    private final Clock clock;

    @Inject
    public AnswerMarking(WriteLines lines, Sources sources, Clock clock) {

        this.lines = lines;
        this.sources = sources;
        this.clock = clock;
    }

    @Override
    public Traits<Composed.Answered> traits() {
        return new Traits<>(
                "mark_answered",
                "Mark a mail as answered",
                Composed.Answered.class,
                Lane.IMAP,
                Manner.REPEATABLE,
                Duration.ofHours(1));
    }

    @Override
    public Conclusion run(Attempt<Composed.Answered> attempt) throws IOException {
        EmailId email = attempt.frozen().email();
        boolean forward = attempt.frozen().how() == Writing.Answering.FORWARD;
        String flag = forward ? "$Forwarded" : WritableFolder.ANSWERED;
        List<Mutation> mutations = new ArrayList<>();
        try {
            for (Location location : sources.locations(attempt.action(), email)) {
                boolean marked = lines.use(attempt.accountId(), connection -> {
                    WritableFolder folder = connection.select(location.folder().remoteName());
                    boolean possible = folder.uidValidity() == location.uidValidity() && folder.keeps(flag);
                    folder.store(List.of(location.uid()), possible ? List.of(flag) : List.of(), true);
                    return possible;
                });
                if (marked) {
                    mutations.add(new Mutation(
                            forward ? "set-forwarded" : "set-answered", email, location, true, null, null));
                }
            }
        } catch (ImapFault fault) {
            return Outcome.retry(Setback.of(fault));
        }
        return Outcome.completed(mutations.isEmpty() ? Counts.NONE : Counts.ONE_COMPLETED)
                .and(transaction -> Mutation.record(transaction, attempt.action(), mutations, clock.instant()));
    }
}
