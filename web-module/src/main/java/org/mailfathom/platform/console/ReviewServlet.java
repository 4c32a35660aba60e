package org.mailfathom.platform.console;

import jakarta.inject.Inject;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.mailfathom.platform.actions.review.ActionReviews;
import org.mailfathom.platform.core.ActionId;
import org.mailfathom.platform.core.Refusal;
import org.mailfathom.platform.core.Texts;
import org.mailfathom.platform.web.FileDownloadResponder;

/** Shows one action and takes its member's decision. It also serves the action's files, by their numbers. */
@WebServlet("/review/*")
public class ReviewServlet extends MemberPageServlet {
    private static final long serialVersionUID = 1;

    @Inject
    transient ActionReviews reviews;

    @Inject
    transient Clock clock;

    @Override
    protected void get(ConsoleExchange exchange) throws IOException {
        List<String> segments = exchange.segments();
        var id = new ActionId(segments.getFirst());
        if (segments.size() == 1) {
            exchange.show(page(exchange, id, exchange.field("person"), null));
        } else {
            FileDownloadResponder.send(
                    numberIn(segments.get(1))
                            .flatMap(number -> reviews.file(id, number))
                            .orElseThrow(ActionId::notFound),
                    exchange.response());
        }
    }

    @Override
    protected void post(ConsoleExchange exchange) throws IOException {
        var id = new ActionId(exchange.segments().getFirst());
        if (exchange.field("decision").equals("undo")) {
            exchange.redirect("/review/" + reviews.undo(id).value());
            return;
        }
        ActionReviews.Decision decision = Stream.of(ActionReviews.Decision.values())
                .filter(known -> Texts.word(known).equals(exchange.field("decision")))
                .findAny()
                .orElseThrow(() -> Refusal.invalidArgument("The decision must be approve or reject."));
        int version = numberIn(exchange.field("version")).orElse(0);
        if (reviews.decide(id, decision, version)
                || decision.holdsFor(reviews.summary(id).action(), version)) {
            exchange.redirect("/review/" + id.value());
        } else {
            exchange.show(
                    HttpServletResponse.SC_CONFLICT,
                    page(
                            exchange,
                            id,
                            "",
                            "That click changed nothing: this had been decided or changed since your page was shown. Here is how it stands."));
        }
    }

    private ReviewPage page(ConsoleExchange exchange, ActionId id, String person, @Nullable String problem) {
        ActionReviews.Review review = reviews.openAt(id, person);
        var page = new ReviewPage(
                ActionCard.of(review.item(), clock.instant(), settings.server().timeZone()), review, problem);
        if (!page.pictures().isEmpty()) {
            exchange.allowOwnImages();
        }
        return page;
    }

    private static Optional<Integer> numberIn(String text) {
        return Optional.of(text).filter(digits -> digits.matches("\\d{1,9}")).map(Integer::valueOf);
    }
}
