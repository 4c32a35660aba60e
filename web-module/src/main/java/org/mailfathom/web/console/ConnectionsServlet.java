package org.mailfathom.web.console;

import com.google.common.base.Strings;
import jakarta.inject.Inject;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.mailfathom.access.SignIns;
import org.mailfathom.connections.Activity;
import org.mailfathom.connections.ConnectionView;
import org.mailfathom.connections.Connections;
import org.mailfathom.kernel.Refusal;
import org.mailfathom.kernel.Surface;

/** A member's connections: the list, and each one's activity and revocation. */
@WebServlet("/connections/*")
public class ConnectionsServlet extends MemberServlet {
    private static final long serialVersionUID = 1;

    record Listing(
            List<ConnectionCard> live,
            List<ConnectionCard> configured,
            List<ConnectionCard> ended,
            boolean turnedOff,
            @Nullable String url,
            @Nullable String lapse)
            implements Page {
        @Override
        public String template() {
            return "connections";
        }

        @Override
        public String title() {
            return "Connections";
        }
    }

    @Inject
    transient Connections connections;

    @Inject
    transient Activity activity;

    @Inject
    transient Clock clock;

    @Override
    void get(Exchange exchange, SignIns.Visit visit) throws IOException {
        Connections.Overview overview = connections.overview();
        ZoneId zone = settings.server().timeZone();
        List<ConnectionCard> made = overview.connections().stream()
                .map(connection -> ConnectionCard.of(connection, clock.instant(), zone))
                .toList();
        List<ConnectionCard> configured =
                overview.entries().stream().map(ConnectionCard::of).toList();
        List<String> segments = exchange.segments();
        if (segments.equals(List.of(""))) {
            exchange.show(
                    HttpServletResponse.SC_OK,
                    new Listing(
                            made.stream().filter(ConnectionCard::revocable).toList(),
                            configured,
                            made.stream().filter(card -> !card.revocable()).toList(),
                            overview.turnedOff(),
                            settings.roster().authorizationServer().enabled()
                                    ? settings.server().resource(Surface.MCP)
                                    : null,
                            overview.lapseAfter() instanceof Duration after
                                    ? Words.count(after.toDays(), "day")
                                    : null),
                    visit);
            return;
        }
        ConnectionCard card = Stream.concat(made.stream(), configured.stream())
                .filter(one -> one.path().equals(exchange.path()))
                .findAny()
                .orElseThrow(() -> Refusal.notFound("No such connection."));
        Activity.Timeline timeline = activity.of(
                new Activity.Whose(segments.getLast(), segments.size() > 1),
                Strings.emptyToNull(exchange.field("before")));
        exchange.show(HttpServletResponse.SC_OK, ActivityPage.of(card, timeline, zone), visit);
    }

    @Override
    void post(Exchange exchange, SignIns.Visit visit) throws IOException {
        String id = exchange.segments().getFirst();
        confirm(
                exchange,
                visit,
                () -> revocationOf(id),
                () -> connections.revoke(id),
                "/connections/" + SignInServlet.asParameter(id));
    }

    private Page.Confirmation revocationOf(String id) {
        ConnectionView connection = connections.overview().connections().stream()
                .filter(one -> one.connection().equals(id))
                .findAny()
                .orElseThrow(() -> Refusal.notFound("No such connection."));
        return new Page.Confirmation(
                "Revoke " + connection.name() + "?",
                "Its token stops working, and what it has waiting or scheduled never runs.",
                "Revoke it",
                "/connections/" + id,
                "revoke",
                "/connections/" + id);
    }
}
