package org.mailfathom.web.console;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.mailfathom.config.ServerSettings;

/** A failure outside the console's own pages, as a page for a browser. */
public final class ProblemPage {
    private ProblemPage() {}

    public static void show(
            HttpServletRequest request, HttpServletResponse response, ServerSettings server, int status, String text)
            throws IOException {
        new Exchange(request, response, server)
                .show(
                        status,
                        new Page.Message(
                                status == HttpServletResponse.SC_NOT_FOUND ? "Nothing is here" : "That did not work",
                                text),
                        null);
    }
}
