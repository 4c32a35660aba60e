package org.mailfathom.system.probe;

import static java.util.Objects.requireNonNull;

import jakarta.inject.Inject;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.List;
import java.util.function.Supplier;
import org.eclipse.microprofile.config.ConfigProvider;
import org.mailfathom.access.Caller;
import org.mailfathom.access.Grant;
import org.mailfathom.access.Sessions;
import org.mailfathom.kernel.Permission;
import org.mailfathom.kernel.Refusal;
import org.mailfathom.kernel.Surface;
import org.mailfathom.search.Counting;
import org.mailfathom.search.Filters;
import org.mailfathom.search.IndexRebuild;

/** Calls use cases with no door in front, as an entry point added later would. Only the test deployment has it. */
@WebServlet("/probe")
public class ProbeServlet extends HttpServlet {
    private static final long serialVersionUID = 1;

    @Inject
    transient Forgetful forgetful;

    @Inject
    transient Counting counting;

    @Inject
    transient IndexRebuild rebuild;

    @Inject
    transient Sessions sessions;

    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response) throws IOException {
        Supplier<Object> useCase = switch (request.getParameter("call")) {
            case "undeclared" -> forgetful::secret;
            case "count" -> () -> counting.count("", Filters.NONE, null, null);
            case "rebuild" -> rebuild::position;
            case "session" -> sessions::current;
            default ->
                () -> ConfigProvider.getConfig()
                        .getValue("mailfathom.server.timeZone", String.class)
                        .lines()
                        .filter("Europe/Warsaw"::equals)
                        .findAny()
                        .orElseThrow();
        };
        Caller caller = switch (request.getParameter("as")) {
            case "process" -> Caller.Unprivileged.PROCESS;
            case "ticket" -> Caller.Unprivileged.TICKET_BEARER;
            case "everything" ->
                new Caller.Credential(Surface.MCP, "probe", new Grant(List.of(Permission.values()), List.of()));
            case "nothing" -> new Caller.Credential(Surface.ADMIN, "probe", new Grant(List.of(), List.of()));
            default -> null;
        };
        try {
            requireNonNull(caller == null ? useCase.get() : caller.call(useCase::get));
            response.getWriter().print("reached");
        } catch (Refusal refusal) {
            response.getWriter().print(refusal.code().word());
        }
    }
}
