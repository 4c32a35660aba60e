package org.mailfathom.web.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.inject.Inject;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.security.MessageDigest;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.mailfathom.access.Caller;
import org.mailfathom.access.CallerBinding;
import org.mailfathom.access.SignIns;
import org.mailfathom.admin.ProblemDetails;
import org.mailfathom.config.Settings;
import org.mailfathom.connections.FormSubmissions;
import org.mailfathom.kernel.Json;
import org.mailfathom.kernel.Refusal;
import org.mailfathom.search.Demand;

/** A page for a member. Only the cookie signs one in, and only a POST of our own form changes anything. */
abstract class MemberServlet extends HttpServlet {
    private static final long serialVersionUID = 1;

    @Inject
    transient Settings settings;

    @Inject
    transient SignIns signIns;

    @Inject
    transient Demand demand;

    @Inject
    transient FormSubmissions submissions;

    abstract void get(Exchange exchange, SignIns.Visit visit) throws IOException;

    abstract void post(Exchange exchange, SignIns.Visit visit) throws IOException, ServletException;

    /** Before any of a form is read. */
    void limit(Exchange exchange) {}

    /** The page that says why a request was refused. */
    Page refused(Exchange exchange, Refusal refusal) {
        return refusal.code() == Refusal.Code.NOT_FOUND
                ? new Page.Message(
                        "Nothing is here", "The link is wrong or too old, or it is meant for another member.")
                : new Page.Message("Nothing was done", refusal.advice());
    }

    /** Makes something once for each time that its form was filled in. */
    <T extends Record> T once(Exchange exchange, Class<T> type, Supplier<T> making) {
        return exchange.field("formId").isEmpty()
                ? making.get()
                : submissions.once(
                        exchange.path()
                                + Json.of(new TreeMap<>(exchange.request().getParameterMap())),
                        type,
                        making);
    }

    /** Asks the member first, and ends something for good only on their answer. */
    static void confirm(
            Exchange exchange, SignIns.Visit visit, Supplier<Page.Confirmation> question, Runnable ending, String next)
            throws IOException {
        if (exchange.field("confirmed").equals("yes")) {
            unlessGone(ending);
            exchange.goTo(next);
        } else {
            exchange.show(HttpServletResponse.SC_OK, question.get(), visit);
        }
    }

    /** The second click of a double click finds that the first has ended it. */
    static void unlessGone(Runnable ending) {
        try {
            ending.run();
        } catch (Refusal refusal) {
            if (refusal.code() != Refusal.Code.NOT_FOUND) {
                throw refusal;
            }
        }
    }

    /** The page that a member who had to sign in first is led to. */
    String destination(Exchange exchange) {
        String query = exchange.request().getQueryString();
        return query == null ? exchange.path() : exchange.path() + "?" + query;
    }

    /** Answers a request that has no session. */
    void askToSignIn(Exchange exchange, boolean posted) throws IOException {
        String next = SignInServlet.destination(destination(exchange));
        if (posted) {
            exchange.show(
                    HttpServletResponse.SC_FORBIDDEN,
                    Page.SignIn.of(settings, "", next, "You are not signed in, so nothing was done."),
                    null);
        } else if (SignInServlet.fitsInUrl(next)) {
            exchange.goTo(next.equals("/") ? "/signin" : "/signin?next=" + SignInServlet.asParameter(next));
        } else {
            exchange.show(HttpServletResponse.SC_OK, Page.SignIn.of(settings, "", next, null), null);
        }
    }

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
            askToSignIn(exchange, posted);
            return;
        }
        demand.requested();
        CallerBinding binding = visit.member().bind();
        try (binding) {
            answer(exchange, visit, posted);
        }
    }

    private void answer(Exchange exchange, SignIns.Visit visit, boolean posted) throws IOException, ServletException {
        try {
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
            exchange.show(ProblemDetails.of(refusal).status(), refused(exchange, refusal), visit);
        }
    }
}
