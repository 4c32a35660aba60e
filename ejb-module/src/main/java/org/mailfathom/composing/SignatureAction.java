package org.mailfathom.composing;

import jakarta.inject.Inject;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.mailfathom.database.Database;
import org.mailfathom.kernel.Component;
import org.mailfathom.mime.Traits;
import org.mailfathom.review.Action;
import org.mailfathom.review.ActionKind;
import org.mailfathom.review.Attempt;
import org.mailfathom.review.Conclusion;
import org.mailfathom.review.Counts;
import org.mailfathom.review.Headline;
import org.mailfathom.review.Lane;
import org.mailfathom.review.Manner;
import org.mailfathom.review.Outcome;
import org.mailfathom.review.Showing;

/** Sets or removes a signature. */
@Component
public final class SignatureAction implements ActionKind<Signature> {
    private final Database database;

    @Inject
    public SignatureAction(Database database) {
        this.database = database;
    }

    @Override
    public Traits<Signature> traits() {
        return new Traits<>(
                "signature", "Change a signature", Signature.class, Lane.LOCAL, Manner.REPEATABLE, Duration.ofDays(1));
    }

    @Override
    public Headline headline(Signature signature) {
        return new Headline(
                signature.text().isEmpty() ? "Remove a signature" : traits().title(),
                "Account " + signature.account(),
                "Approve");
    }

    @Override
    public Showing show(Action action, Signature signature) {
        List<Showing.Passage> passages = new ArrayList<>();
        if (!signature.text().isEmpty()) {
            passages.addAll(Showing.Passage.of("New signature", signature.text(), signature.html()));
        }
        database.call(transaction -> Signature.of(transaction, signature.account()))
                .ifPresent(now -> passages.add(
                        new Showing.Passage("Present signature", List.of(), now.text(), Showing.Form.CONTEXT)));
        return new Showing(
                Unseen.in(signature.text(), signature.html()),
                List.of(Showing.Fact.of("Account", signature.account())),
                passages,
                List.of());
    }

    @Override
    public Conclusion run(Attempt<Signature> attempt) {
        return Outcome.completed(Counts.ONE_COMPLETED).and(attempt.frozen()::store);
    }
}
