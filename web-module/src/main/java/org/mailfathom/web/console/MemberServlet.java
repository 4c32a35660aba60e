package org.mailfathom.web.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.inject.Inject;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.security.MessageDigest;
import org.mailfathom.access.Caller;
import org.mailfathom.access.CallerBinding;
import org.mailfathom.access.SignIns;
import org.mailfathom.admin.ProblemDetails;
import org.mailfathom.config.Settings;
import org.mailfathom.kernel.Refusal;
import org.mailfathom.search.Demand;
import org.mailfathom.web.oauth.ServerMetadataServlet;

/** A page for a member. Only the cookie signs one in, and only a POST of our own form changes anything. */
abstract class MemberServlet extends HttpServlet {
    private static final long serialVersionUID = 1;

    @Inject
    transient Settings settings;

    @Inject
    transient SignIns signIns;

    @Inject
    transient Demand demand;

    abstract void get(Exchange exchange, SignIns.Visit visit) throws IOException;

    abstract void post(Exchange exchange, SignIns.Visit visit) throws IOException, ServletException;

    /** Before any of a form is read. */
    void limit(Exchange exchange) {}

    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response)
            throws IOException, ServletException {
        serve(new Exchange(request, response, settings.server()), false);
    }

    @Override
    protected void doPost(HttpServletRequest request, HttpServletResponse response)
            throws IOException, ServletException {
        serve(new Exchange(request, response, settings.server()), true);
    }

    private void serve(Exchange exchange, boolean posted) throws IOException, ServletException {
        SignIns.Visit visit = exchange.sessionToken()
                .flatMap(token -> Caller.Unprivileged.VISITOR.call(() -> signIns.resume(token)))
                .orElse(null);
        if (visit == null) {
            String next = SignInServlet.destination(
                    exchange.path().equals(ServerMetadataServlet.AUTHORIZE)
                            ? exchange.path() + "?" + exchange.request().getQueryString()
                            : exchange.path());
            if (posted) {
                exchange.show(
                        HttpServletResponse.SC_FORBIDDEN,
                        Page.SignIn.of(settings, "", next, "You are not signed in, so nothing was done."),
                        null);
            } else {
                exchange.goTo(next.equals("/") ? "/signin" : "/signin?next=" + SignInServlet.asParameter(next));
            }
            return;
        }
        demand.requested();
        CallerBinding binding = visit.member().bind();
        try (binding) {
            limit(exchange);
            if (!posted) {
                get(exchange, visit);
            } else if (exchange.comesFromOurOwnPage()
                    && MessageDigest.isEqual(
                            exchange.field("csrf").getBytes(UTF_8),
                            visit.formToken().getBytes(UTF_8))) {
                post(exchange, visit);
            } else {
                exchange.refuseForm(visit);
            }
        } catch (RuntimeException failure) {
            Refusal refusal = Refusal.behind(failure).orElseThrow(() -> failure);
            int status = ProblemDetails.of(refusal).status();
            exchange.show(
                    status,
                    status == HttpServletResponse.SC_NOT_FOUND
                            ? new Page.Message(
                                    "Nothing is here",
                                    "The link is wrong or too old, or it is meant for another member.")
                            : new Page.Message("Nothing was done", refusal.advice()),
                    visit);
        }
    }
}
