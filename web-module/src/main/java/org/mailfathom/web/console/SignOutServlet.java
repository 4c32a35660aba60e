package org.mailfathom.web.console;

import jakarta.servlet.annotation.WebServlet;
import java.time.Duration;
import org.mailfathom.access.Caller;
import org.mailfathom.access.SignIns;

/** Ends the session, for whoever else may hold its cookie too. */
@WebServlet("/signout")
public class SignOutServlet extends MemberServlet {
    private static final long serialVersionUID = 1;

    @Override
    void get(Exchange exchange, SignIns.Visit visit) {
        exchange.goTo("/");
    }

    /** The first click of a double click has ended the session. */
    @Override
    void askToSignIn(Exchange exchange, boolean posted) {
        exchange.goTo("/signin");
    }

    @Override
    void post(Exchange exchange, SignIns.Visit visit) {
        Caller.Unprivileged.VISITOR.run(
                () -> signIns.signOut(exchange.sessionToken().orElseThrow()));
        exchange.setSession("", Duration.ZERO);
        exchange.goTo("/signin");
    }
}
