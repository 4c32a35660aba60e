package org.mailfathom.web.console;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import jakarta.inject.Inject;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.mailfathom.access.SignIns;
import org.mailfathom.admin.ProblemDetails;
import org.mailfathom.connections.ClientDirectory;
import org.mailfathom.connections.OAuthClient;
import org.mailfathom.connections.RegisteredClients;
import org.mailfathom.kernel.Refusal;

/** The OAuth clients that a member has registered by hand. A new one's secret is shown once. */
@WebServlet("/clients/*")
public class ClientsServlet extends MemberServlet {
    private static final long serialVersionUID = 1;

    record Registered(String clientId, @Nullable String secret) {}

    record Listing(
            List<OAuthClient> clients,
            @Nullable Registered made,
            String typedName,
            String typedRedirects,
            @Nullable String problem)
            implements Page {
        @Override
        public String template() {
            return "clients";
        }

        @Override
        public String title() {
            return "Registered clients";
        }
    }

    @Inject
    transient RegisteredClients clients;

    @Override
    void get(Exchange exchange, SignIns.Visit visit) throws IOException {
        exchange.show(HttpServletResponse.SC_OK, new Listing(clients.list(), null, "", "", null), visit);
    }

    @Override
    void post(Exchange exchange, SignIns.Visit visit) throws IOException {
        String id = exchange.segments().getFirst();
        if (!id.isEmpty()) {
            confirm(exchange, visit, () -> removalOf(id), () -> clients.remove(id), "/clients");
            return;
        }
        String name = exchange.field("name");
        String redirects = exchange.field("redirects");
        try {
            Registered made = once(exchange, Registered.class, () -> {
                ClientDirectory.Registered registered = clients.register(
                        name,
                        Splitter.on(CharMatcher.whitespace()).omitEmptyStrings().splitToList(redirects),
                        !exchange.field("secret").isEmpty());
                return new Registered(registered.client().id(), registered.secret());
            });
            exchange.show(HttpServletResponse.SC_OK, new Listing(clients.list(), made, "", "", null), visit);
        } catch (Refusal refusal) {
            exchange.show(
                    ProblemDetails.of(refusal).status(),
                    new Listing(clients.list(), null, name, redirects, refusal.advice()),
                    visit);
        }
    }

    private Page.Confirmation removalOf(String id) {
        OAuthClient client = clients.list().stream()
                .filter(one -> one.id().equals(id))
                .findAny()
                .orElseThrow(() -> Refusal.notFound("No such client."));
        return new Page.Confirmation(
                "Remove " + client.name() + "?",
                "Every member's connections through it end, and what they have waiting or scheduled never runs.",
                "Remove it",
                "/clients/" + id,
                "remove",
                "/clients");
    }
}
