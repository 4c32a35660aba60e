package org.mailfathom.platform.cli.setup;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.mailfathom.platform.cli.CommandException;
import org.mailfathom.platform.cli.client.ServerClient;

/** Collects the findings of {@code mfctl doctor}, and reads the running server's state for the checks. */
public final class DoctorReport {
    private final List<DoctorFinding> findings = new ArrayList<>();
    private final Map<String, JsonNode> answers = new HashMap<>();
    private final boolean printEach;
    private @Nullable ServerClient server;

    DoctorReport(boolean printEach) {
        this.printEach = printEach;
    }

    public void add(DoctorFinding finding) {
        findings.add(finding);
        if (printEach) {
            System.out.println(finding.text());
        }
    }

    /** The answer of an admin route. It is missing if no server runs, no key may read it, or the route refuses. */
    public JsonNode askServer(String route) {
        return answers.computeIfAbsent(route, unused -> {
            try {
                return server == null ? MissingNode.getInstance() : server.admin(route);
            } catch (CommandException refused) {
                add(DoctorFinding.warn("server", String.valueOf(refused.getMessage()), route + " was not checked."));
                return MissingNode.getInstance();
            }
        });
    }

    void connectTo(ServerClient runningServer) {
        server = runningServer;
    }

    public List<DoctorFinding> findings() {
        return findings;
    }
}
