package org.mailfathom.organize;

import jakarta.inject.Inject;
import java.net.URI;
import java.util.List;
import org.mailfathom.kernel.Component;
import org.mailfathom.kernel.EmailId;
import org.mailfathom.kernel.GuardedFetcher;
import org.mailfathom.mime.Traits;
import org.mailfathom.review.Action;
import org.mailfathom.review.ActionKind;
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
import org.mailfathom.review.Sources;

/** Leaves a list by the one POST of RFC 8058 §3.2. */
@Component
public final class OneClickAction implements ActionKind<OneClickAction.Request> {
    /** {@code signer} is the domain whose signature covers the link. */
    public record Request(EmailId email, String list, URI link, String signer) {}

    private final Sources sources;
    private final GuardedFetcher fetcher;

    @Inject
    public OneClickAction(Sources sources, GuardedFetcher fetcher) {
        this.sources = sources;
        this.fetcher = fetcher;
    }

    @Override
    public Traits<Request> traits() {
        return new Traits<>(
                "unsubscribe", "Unsubscribe", Request.class, Lane.WEB, Manner.AT_MOST_ONCE, Tidyings.PATIENCE);
    }

    @Override
    public Soundness soundness(Action action, Request request) {
        return sources.find(action, request.email()).isPresent()
                ? Soundness.SOUND
                : sources.soundness(action, request.email());
    }

    @Override
    public Headline headline(Request request) {
        return new Headline(traits().title(), request.list(), "Approve and unsubscribe");
    }

    @Override
    public Showing show(Action action, Request request) {
        return new Showing(
                List.of(),
                List.of(
                        Showing.Fact.of("List", request.list()),
                        new Showing.Fact(
                                "Request to",
                                List.of(new Showing.Line(
                                        request.link().getHost(), request.link().toString(), null))),
                        Showing.Fact.of("Signed by", request.signer())),
                sources.passage("The email", action, request.email()).stream().toList(),
                List.of());
    }

    @Override
    public Conclusion run(Attempt<Request> attempt) {
        attempt.begin(new Counts(0, 0, 1, 0), null);
        try {
            int status = fetcher.post(
                    attempt.frozen().link(), "application/x-www-form-urlencoded", "List-Unsubscribe=One-Click");
            return status / 100 == 2 ? Outcome.completed(Counts.ONE_COMPLETED) : failure("it answered " + status);
        } catch (GuardedFetcher.Failure failure) {
            return failure.wasUnanswered()
                    ? Outcome.ended(
                            ActionState.UNKNOWN,
                            new Setback("no_answer", "The request went out, and the list's site did not answer."))
                    : failure(String.valueOf(failure.getMessage()));
        }
    }

    private static Outcome failure(String why) {
        return Outcome.ended(
                        ActionState.FAILED,
                        new Setback(
                                "site_failed",
                                "The list's site did not take the request: " + why
                                        + ". Its link is on the review page."))
                .with(Counts.ONE_FAILED, null);
    }
}
