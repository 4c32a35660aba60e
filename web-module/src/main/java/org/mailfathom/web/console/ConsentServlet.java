package org.mailfathom.web.console;

import com.google.common.base.Strings;
import jakarta.inject.Inject;
import jakarta.servlet.ServletException;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.net.URI;
import org.jspecify.annotations.Nullable;
import org.mailfathom.access.SignIns;
import org.mailfathom.config.AuthorizationSettings;
import org.mailfathom.connections.AccessProfile;
import org.mailfathom.connections.Authorizing;
import org.mailfathom.connections.Choice;
import org.mailfathom.connections.OAuthClient;
import org.mailfathom.connections.OAuthRefusal;
import org.mailfathom.kernel.Refusal;
import org.mailfathom.web.oauth.ServerMetadataServlet;

/** Asks a member whether a client may reach their mail. Nothing but their click sends the browser on to the client. */
@WebServlet(ServerMetadataServlet.AUTHORIZE)
public class ConsentServlet extends MemberServlet {
    private static final long serialVersionUID = 1;

    record Asking(
            String client,
            String origin,
            String place,
            String redirect,
            boolean local,
            String request,
            ChoiceForm choice,
            @Nullable String problem)
            implements Page {
        @Override
        public String template() {
            return "consent";
        }

        @Override
        public String title() {
            return "Connect a client?";
        }
    }

    record Unfit(
            String text,
            String code,
            @Nullable URI wayBack,
            @Nullable String place) implements Page {
        @Override
        public String template() {
            return "unfit";
        }

        @Override
        public String title() {
            return "This client cannot be connected";
        }
    }

    @Inject
    transient Authorizing authorizing;

    @Override
    protected void service(HttpServletRequest request, HttpServletResponse response)
            throws ServletException, IOException {
        if (settings.roster().authorizationServer().enabled()) {
            super.service(request, response);
        } else {
            response.sendError(HttpServletResponse.SC_NOT_FOUND);
        }
    }

    /** The form carries the client's request in a field. */
    @Override
    String destination(Exchange exchange) {
        return exchange.request().getMethod().equals("POST")
                ? exchange.path() + "?" + exchange.field("request")
                : super.destination(exchange);
    }

    @Override
    void get(Exchange exchange, SignIns.Visit visit) throws IOException {
        String query = Strings.nullToEmpty(exchange.request().getQueryString());
        try {
            Authorizing.Prompt prompt = authorizing.prompt(query);
            ask(exchange, visit, query, prompt, ChoiceForm.suggestion(prompt.range(), prompt.suggested()), null);
        } catch (OAuthRefusal refusal) {
            refuse(exchange, visit, refusal);
        }
    }

    @Override
    void post(Exchange exchange, SignIns.Visit visit) throws IOException {
        String query = exchange.field("request");
        try {
            if (exchange.field("decision").equals("approve")) {
                approve(exchange, visit, query);
            } else {
                exchange.goTo(authorizing.deny(query).toString());
            }
        } catch (OAuthRefusal refusal) {
            refuse(exchange, visit, refusal);
        }
    }

    private void approve(Exchange exchange, SignIns.Visit visit, String query) throws IOException {
        Choice choice = ChoiceForm.posted(exchange, AccessProfile.CUSTOM);
        try {
            exchange.goTo(authorizing.approve(query, choice).toString());
        } catch (Refusal refusal) {
            ask(exchange, visit, query, authorizing.prompt(query), choice, refusal.advice());
        }
    }

    private static void ask(
            Exchange exchange,
            SignIns.Visit visit,
            String query,
            Authorizing.Prompt prompt,
            Choice choice,
            @Nullable String problem)
            throws IOException {
        OAuthClient client = prompt.client();
        String place = AuthorizationSettings.placeOf(prompt.redirect());
        boolean local = AuthorizationSettings.isOnThisMachine(prompt.redirect()) || place.endsWith(":");
        exchange.letFormsLeave();
        exchange.show(
                problem == null ? HttpServletResponse.SC_OK : HttpServletResponse.SC_BAD_REQUEST,
                new Asking(
                        client.name(),
                        client.hasADocument()
                                ? "It has that name from "
                                        + URI.create(client.id()).getHost() + "."
                                : client.registeredBy() == null
                                        ? "It gave itself that name, and nobody has checked it."
                                        : client.registeredBy() + " registered it here.",
                        local ? "a program on this device" : place,
                        prompt.redirect().toString(),
                        local,
                        query,
                        ChoiceForm.of(prompt.range(), choice),
                        problem),
                visit);
    }

    private static void refuse(Exchange exchange, SignIns.Visit visit, OAuthRefusal refusal) throws IOException {
        URI back = refusal.wayBack();
        exchange.show(
                HttpServletResponse.SC_BAD_REQUEST,
                new Unfit(
                        refusal.getMessage(),
                        refusal.code(),
                        back,
                        back == null ? null : AuthorizationSettings.placeOf(back)),
                visit);
    }
}
