package org.mailfathom.web.console;

import jakarta.inject.Inject;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.mailfathom.access.SignIns;
import org.mailfathom.admin.ProblemDetails;
import org.mailfathom.connections.AccessProfile;
import org.mailfathom.connections.Choice;
import org.mailfathom.connections.ClientSetup;
import org.mailfathom.connections.Connections;
import org.mailfathom.kernel.Refusal;
import org.mailfathom.kernel.Surface;
import org.mailfathom.kernel.Texts;

/** Makes a connection, and shows its token in the answer to that form, and on no other page. */
@WebServlet("/connections/new")
public class NewConnectionServlet extends MemberServlet {
    private static final long serialVersionUID = 1;

    record Form(
            String name,
            List<ChoiceForm.Option> profiles,
            ChoiceForm choice,
            @Nullable String problem) implements Page {
        @Override
        public String template() {
            return "connect";
        }

        @Override
        public String title() {
            return "New connection";
        }
    }

    record Made(String name, String path, String url, String token, List<ClientSetup.Steps> setups) implements Page {
        @Override
        public String template() {
            return "connected";
        }

        @Override
        public String title() {
            return "Your token";
        }
    }

    record Issued(String id, String name, String token) {}

    @Inject
    transient Connections connections;

    @Override
    void get(Exchange exchange, SignIns.Visit visit) throws IOException {
        Choice suggested = ChoiceForm.suggestion(connections.range(), AccessProfile.READ_ONLY.permissions());
        exchange.show(HttpServletResponse.SC_OK, form("", AccessProfile.READ_ONLY, suggested, null), visit);
    }

    @Override
    void post(Exchange exchange, SignIns.Visit visit) throws IOException {
        AccessProfile profile = exchange.choice("profile", AccessProfile.READ_ONLY);
        Choice choice = ChoiceForm.posted(exchange, profile);
        Issued made;
        try {
            made = once(exchange, Issued.class, () -> {
                Connections.Made created = connections.create(exchange.field("name"), choice);
                return new Issued(
                        created.connection().connection(), created.connection().name(), created.token());
            });
        } catch (Refusal refusal) {
            exchange.show(
                    ProblemDetails.of(refusal).status(),
                    form(exchange.field("name"), profile, choice, refusal.advice()),
                    visit);
            return;
        }
        URI server = settings.server().publicUrl();
        var bridge = new ClientSetup.Bridge(
                List.of("/path/to/bin/mfctl", "stdio", "--endpoint", server.toString()),
                Map.of("MAILFATHOM_KEY", made.token()));
        exchange.show(
                HttpServletResponse.SC_OK,
                new Made(
                        made.name(),
                        "/connections/" + made.id(),
                        settings.server().resource(Surface.MCP),
                        made.token(),
                        Stream.of(ClientSetup.values())
                                .map(client -> client.steps(server, Optional.of(made.token()), bridge))
                                .toList()),
                visit);
    }

    private Form form(String name, AccessProfile chosen, Choice choice, @Nullable String problem) {
        Choice.Range range = connections.range();
        return new Form(
                name,
                Stream.of(AccessProfile.values())
                        .map(profile -> new ChoiceForm.Option(
                                Texts.word(profile),
                                profile.title(),
                                profile.meaning()
                                        + (range.permissions().containsAll(profile.permissions())
                                                ? ""
                                                : " The operator allows you only part of that."),
                                profile == chosen))
                        .toList(),
                ChoiceForm.of(range, choice),
                problem);
    }
}
