package org.mailfathom.web.console;

import jakarta.inject.Inject;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.time.Clock;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.mailfathom.access.SignIns;
import org.mailfathom.kernel.ActionId;
import org.mailfathom.review.Reviews;

/** The list of what has been done to a member's mail, from which each can be undone. */
@WebServlet("/changes")
public class ChangesServlet extends MemberServlet {
    private static final long serialVersionUID = 1;

    record Listing(List<Card> cards, @Nullable String older) implements Page {
        @Override
        public String template() {
            return "changes";
        }

        @Override
        public String title() {
            return "Changes";
        }
    }

    @Inject
    transient Reviews reviews;

    @Inject
    transient Clock clock;

    @Override
    void get(Exchange exchange, SignIns.Visit visit) throws IOException {
        Reviews.Changes changes =
                reviews.changes(exchange.field("before").isEmpty() ? null : new ActionId(exchange.field("before")));
        exchange.show(
                HttpServletResponse.SC_OK,
                new Listing(
                        changes.items().stream()
                                .map(item -> Card.of(
                                        item, clock.instant(), settings.server().timeZone()))
                                .toList(),
                        changes.more() ? changes.items().getLast().action().id().value() : null),
                visit);
    }

    @Override
    void post(Exchange exchange, SignIns.Visit visit) {
        exchange.goTo("/changes");
    }
}
