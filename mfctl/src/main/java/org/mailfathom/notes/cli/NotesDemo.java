package org.mailfathom.notes.cli;

import com.google.auto.service.AutoService;
import java.io.IOException;
import java.util.Map;
import org.mailfathom.notes.transfer.SampleNotes;
import org.mailfathom.platform.cli.client.ServerClient;
import org.mailfathom.platform.cli.demo.DemoDataProvider;
import org.mailfathom.platform.cli.demo.SampleFiles;
import org.mailfathom.platform.control.ControlSocketClient;

/** The notes' part of the demo: the studio's notes on the projects of the sample mailbox, and a job that needs both. */
@AutoService(DemoDataProvider.class)
public final class NotesDemo implements DemoDataProvider {
    @Override
    public void seed(ControlSocketClient server) throws IOException {
        server.call(SampleNotes.REQUEST, SampleFiles.read("team-notes.yaml", SampleNotes.Samples.class), Integer.class);
    }

    @Override
    public String introduce(ServerClient server) {
        return """
                Your notes, and those that are shared with you: %s/notes
                A job for an agent, across mail and notes:

                  "Marcus asks whether the harbour lighting fits in the contingency. Check my budget note
                  and the team's posts, answer him, and bring the note up to date."
                """.formatted(server.url());
    }

    @Override
    public void rehearse(ServerClient server) {
        server.callTool("search_notes", Map.of("queryText", "harbour budget"));
    }

    @Override
    public String exampleCall() {
        return "search_notes '{\"queryText\": \"harbour budget\"}'";
    }
}
