package org.mailfathom.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.mailfathom.testing.Dovecot;

/** Runs notmuch for comparison: a process for each search, newest mail first. */
record Notmuch(Path directory) implements SearchEngineUnderTest {
    static boolean isInstalled() {
        return isOnThePath("notmuch");
    }

    static boolean isOnThePath(String program) {
        return Splitter.on(File.pathSeparator)
                .splitToStream(System.getenv("PATH"))
                .anyMatch(directory -> Files.isExecutable(Path.of(directory, program)));
    }

    static Notmuch on(Corpus corpus, Path directory) throws IOException, InterruptedException {
        Notmuch peer = beside(corpus, directory);
        peer.run("new", "--quiet");
        return peer;
    }

    /** Has mbsync fetch the inbox, or what is new in it. Nothing is indexed yet. */
    static Notmuch fetching(Dovecot dovecot, Path directory) throws IOException, InterruptedException {
        Path mail = Files.createDirectories(directory.resolve("mail"));
        Files.writeString(directory.resolve("config"), "[database]\npath=" + mail + "\n");
        Path channels = Files.writeString(
                directory.resolve("mbsyncrc"), """
                IMAPStore far
                Host 127.0.0.1
                Port %d
                User %s
                Pass "%s"
                SSLType None
                AuthMechs LOGIN

                MaildirStore near
                Path %4$s/
                Inbox %4$s/INBOX

                Channel all
                Far :far:
                Near :near:
                Sync Pull
                Create Near
                SyncState *
                """.formatted(dovecot.port, Dovecot.USER, Dovecot.PASSWORD, mail));
        Process mbsync = new ProcessBuilder("mbsync", "--quiet", "--config", channels.toString(), "all")
                .redirectErrorStream(true)
                .start();
        List<String> said = mbsync.inputReader(UTF_8).lines().toList();
        if (mbsync.waitFor() != 0) {
            throw new IOException("mbsync failed: " + said);
        }
        return new Notmuch(directory);
    }

    /** With the mails as files, and no index yet. */
    static Notmuch beside(Corpus corpus, Path directory) throws IOException {
        Path mail = Files.createDirectories(directory.resolve("mail"));
        for (int number = 0; number < corpus.size(); number++) {
            if (!Files.exists(mail.resolve(number + ".eml"))) {
                Files.write(mail.resolve(number + ".eml"), corpus.mail(number));
            }
        }
        Files.writeString(directory.resolve("config"), "[database]\npath=" + mail + "\n");
        return new Notmuch(directory);
    }

    @Override
    public String name() {
        return "notmuch";
    }

    @Override
    public List<String> search(String query) throws IOException, InterruptedException {
        // A query that ends in an operator, as a sentence may end in "not", is a syntax error there.
        return run("search", "--output=messages", "--limit=20", "--", query.replaceFirst("(?i) (and|or|not)$", ""));
    }

    @Override
    public String messageIdOf(String hit) {
        return hit.replaceFirst("^id:", "");
    }

    List<String> run(String... arguments) throws IOException, InterruptedException {
        Process process = new ProcessBuilder(
                        Lists.asList("notmuch", "--config=" + directory.resolve("config"), arguments))
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        List<String> lines = process.inputReader(UTF_8).lines().toList();
        if (process.waitFor() != 0) {
            throw new IOException("notmuch failed on " + List.of(arguments));
        }
        return lines;
    }
}
