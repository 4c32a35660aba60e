package org.mailfathom.outbox;

import jakarta.inject.Inject;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.mailfathom.config.Settings;
import org.mailfathom.database.Database;
import org.mailfathom.kernel.ActionId;
import org.mailfathom.kernel.Component;
import org.mailfathom.kernel.Days;
import org.mailfathom.mime.Traits;
import org.mailfathom.review.Action;
import org.mailfathom.review.ActionKind;
import org.mailfathom.review.ActionRows;
import org.mailfathom.review.ActionState;
import org.mailfathom.review.Attempt;
import org.mailfathom.review.Conclusion;
import org.mailfathom.review.Counts;
import org.mailfathom.review.Headline;
import org.mailfathom.review.Lane;
import org.mailfathom.review.Manner;
import org.mailfathom.review.Outcome;
import org.mailfathom.review.Setback;
import org.mailfathom.review.Showing;
import org.mailfathom.review.Soundness;

/** Gives a mail that needs no more approval another time. */
@Component
public final class RescheduleAction implements ActionKind<RescheduleAction.NewTime> {
    private static final Setback MOVED_ON =
            Setback.sourceChanged("The mail has gone out, ended or been given another time since.");

    /** {@code version} is the mail's, when the new time was asked for. */
    public record NewTime(ActionId mail, int version, Instant time) {
        boolean fits(Action current) {
            return current.canBeRescheduled() && current.version() == version;
        }
    }

    private final Settings settings;
    private final Database database;
    private final SendShowing showing;
    private final Clock clock;

    @Inject
    public RescheduleAction(Settings settings, Database database, SendShowing showing, Clock clock) {
        this.settings = settings;
        this.database = database;
        this.showing = showing;
        this.clock = clock;
    }

    @Override
    public Traits<NewTime> traits() {
        return new Traits<>(
                "reschedule",
                "Send a mail at another time",
                NewTime.class,
                Lane.LOCAL,
                Manner.REPEATABLE,
                Duration.ofDays(1));
    }

    @Override
    public Soundness soundness(Action action, NewTime change) {
        return mailOf(change).filter(change::fits).isPresent() ? Soundness.SOUND : new Soundness.Stale(MOVED_ON);
    }

    @Override
    public Headline headline(NewTime change) {
        return new Headline(
                traits().title(), Days.inWords(change.time(), settings.server().timeZone()), "Approve the new time");
    }

    @Override
    public Showing show(Action action, NewTime change) {
        Showing mail = mailOf(change)
                .flatMap(found -> database.call(
                                transaction -> new ActionRows(transaction).frozen(found, OutgoingEmail.class))
                        .map(email -> showing.of(found, email)))
                .orElse(Showing.of(List.of()));
        var newTime = Showing.Fact.of("New time", headline(change).detail());
        return new Showing(
                mail.warnings(),
                Stream.concat(Stream.of(newTime), mail.facts().stream()).toList(),
                mail.passages(),
                mail.files());
    }

    @Override
    public Conclusion run(Attempt<NewTime> attempt) {
        NewTime change = attempt.frozen();
        return transaction -> {
            var fitted = new AtomicBoolean();
            new ActionRows(transaction).change(change.mail(), clock.instant(), mail -> {
                fitted.set(change.fits(mail));
                if (fitted.get()) {
                    mail.reschedule(change.time(), clock.instant());
                }
            });
            return fitted.get() ? Outcome.completed(Counts.ONE_COMPLETED) : Outcome.ended(ActionState.STALE, MOVED_ON);
        };
    }

    private Optional<Action> mailOf(NewTime change) {
        return database.call(transaction -> new ActionRows(transaction).find(change.mail()));
    }
}
