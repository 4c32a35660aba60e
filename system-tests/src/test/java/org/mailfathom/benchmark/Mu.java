package org.mailfathom.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Runs mu for comparison, on the Maildir that mbsync has filled: a process for each search, newest mail first. */
record Mu(Path maildir, Path index) {
    /** mu ends with one of these when a search finds nothing, depending on its version. */
    private static final Set<Integer> NO_MATCH = Set.of(2, 4);

    void create() throws IOException, InterruptedException {
        run("init", "--maildir=" + maildir);
    }

    void update() throws IOException, InterruptedException {
        run("index", "--quiet");
    }

    List<String> search(String query) throws IOException, InterruptedException {
        return run("find", "--maxnum=20", "--sortfield=date", "--reverse", "--fields=i", "--", query);
    }

    private List<String> run(String command, String... arguments) throws IOException, InterruptedException {
        List<String> words = new ArrayList<>(List.of("mu", command, "--muhome=" + index));
        words.addAll(List.of(arguments));
        Process process = new ProcessBuilder(words)
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        List<String> lines = process.inputReader(UTF_8).lines().toList();
        if (process.waitFor() != 0 && !(command.equals("find") && NO_MATCH.contains(process.exitValue()))) {
            throw new IOException("mu failed: " + words);
        }
        return lines;
    }
}
