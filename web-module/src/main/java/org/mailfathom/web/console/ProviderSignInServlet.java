package org.mailfathom.web.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.BaseEncoding;
import jakarta.inject.Inject;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.time.Duration;
import org.mailfathom.access.Caller;
import org.mailfathom.access.RateLimits;
import org.mailfathom.access.SignIns;
import org.mailfathom.admin.ProblemDetails;
import org.mailfathom.config.Settings;
import org.mailfathom.connections.ProviderSignIns;
import org.mailfathom.kernel.Refusal;
import org.mailfathom.web.Peers;

/** The way into the console through the operator's identity provider: there, and back. */
@WebServlet({"/signin/oidc", ProviderSignIns.RETURN_PATH})
public class ProviderSignInServlet extends HttpServlet {
    private static final long serialVersionUID = 1;
    private static final String ATTEMPT = "mailfathom-signin";
    private static final String NEXT = "mailfathom-next";
    private static final BaseEncoding COOKIE_SAFE = BaseEncoding.base64Url().omitPadding();
    private static final int PER_MINUTE = 60;

    /** The attempt's cookie holds it sealed, and a browser keeps 4,096 bytes of a cookie. */
    private static final int MAX_DESTINATION_LENGTH = 2_500;

    @Inject
    transient Settings settings;

    @Inject
    transient SignIns signIns;

    @Inject
    transient ProviderSignIns provider;

    @Inject
    transient RateLimits limits;

    static String destination(String wanted) {
        return wanted.length() <= MAX_DESTINATION_LENGTH ? SignInServlet.destination(wanted) : "/";
    }

    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response) throws IOException {
        var exchange = new Exchange(request, response, settings.server());
        boolean returning = request.getServletPath().equals(ProviderSignIns.RETURN_PATH);
        // After a failure at the provider, the next try still leads to the same page.
        String next = destination(returning ? rememberedBy(exchange) : exchange.field("next"));
        if (limits.countStranger("provider", Peers.addressOf(request, settings.server()), PER_MINUTE)
                .isPresent()) {
            exchange.show(
                    429,
                    Page.SignIn.of(settings, "", next, "There have been too many tries. Wait a moment, and try again."),
                    null);
            return;
        }
        try {
            Caller.Unprivileged.VISITOR.run(() -> {
                if (returning) {
                    arrive(exchange);
                } else {
                    ProviderSignIns.Departure departure = provider.begin(next);
                    exchange.setCookie(ATTEMPT, departure.attempt(), ProviderSignIns.WITHIN);
                    exchange.setCookie(NEXT, COOKIE_SAFE.encode(next.getBytes(UTF_8)), ProviderSignIns.WITHIN);
                    exchange.goTo(departure.page().toString());
                }
            });
        } catch (Refusal refusal) {
            exchange.show(
                    ProblemDetails.of(refusal).status(), Page.SignIn.of(settings, "", next, refusal.advice()), null);
        }
    }

    private static String rememberedBy(Exchange exchange) {
        return exchange.cookie(NEXT)
                .filter(COOKIE_SAFE::canDecode)
                .map(value -> new String(COOKIE_SAFE.decode(value), UTF_8))
                .orElse("/");
    }

    private void arrive(Exchange exchange) {
        ProviderSignIns.Arrival arrival = provider.finish(
                exchange.cookie(ATTEMPT).orElse(""),
                exchange.field("state"),
                exchange.field("code"),
                exchange.field("iss"));
        exchange.sessionToken().ifPresent(signIns::signOut);
        exchange.setSession(arrival.session().token(), arrival.session().lifetime());
        exchange.setCookie(ATTEMPT, "", Duration.ZERO);
        exchange.setCookie(NEXT, "", Duration.ZERO);
        exchange.goTo(arrival.next());
    }
}
