package org.mailfathom.mail.cli.demo;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.auto.service.AutoService;
import com.google.common.collect.ImmutableMap;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.mailfathom.mail.cli.sample.SampleMailbox;
import org.mailfathom.mail.config.MailSettings;
import org.mailfathom.platform.cli.CommandException;
import org.mailfathom.platform.cli.TerminalFormatter;
import org.mailfathom.platform.cli.client.ServerClient;
import org.mailfathom.platform.cli.demo.DemoDataProvider;
import org.mailfathom.platform.cli.server.HomeInitializer;
import org.mailfathom.platform.config.Home;
import org.mailfathom.platform.config.SettingsEditor;
import org.mailfathom.platform.core.PrivateFile;
import org.mailfathom.platform.core.UntrustedTextCleaner;

/** Mail's part of the demo: an account on a sample mail server, a first search, and a reply that waits for review. */
@AutoService(DemoDataProvider.class)
public final class MailDemo implements DemoDataProvider {
    private static final String FIRST_SEARCH = "lisbon flight";
    private static final List<String> REHEARSED_SEARCHES = List.of(
            FIRST_SEARCH,
            "invoice",
            "harbour lighting budget",
            "when is the next site meeting",
            "\"bat survey\"",
            "from:greta timesheet",
            "paving offer newer_than:1y",
            "drawings for the council");
    private static final int REHEARSED_COPIES = 20;
    private static final int REHEARSAL_ROUNDS = 50;
    private static final Duration SYNC_TIMEOUT = Duration.ofMinutes(2);

    private final DemoMailServer mailServer = new DemoMailServer();
    private int mailCount;

    @Override
    public void prepare(Home home) throws IOException {

        String password = HomeInitializer.newKey();
        mailCount = mailServer.start(password, MailDemo::printReceivedMail);
        String secret = new HomeInitializer(home).writeSecret("demo", password);
        IntFunction<Map<String, Object>> serverAt =
                port -> ImmutableMap.of("host", "127.0.0.1", "port", port, "security", "none", "password", secret);
        Map<String, Object> account = new LinkedHashMap<>();
        account.put("id", "demo");
        account.put("address", SampleMailbox.ADDRESS);
        account.put("displayName", SampleMailbox.DISPLAY_NAME);
        account.put("imap", serverAt.apply(mailServer.imapPort()));
        account.put("smtp", serverAt.apply(mailServer.smtpPort()));
        PrivateFile.write(home.configuration(), SettingsEditor.withListItem(home, MailSettings.ACCOUNTS, account));
    }

    @Override
    public void enlarge() {
        mailServer.addCopies(REHEARSED_COPIES);
    }

    @Override
    public String introduce(ServerClient server) throws InterruptedException {
        awaitMirror(server);
        Stream<List<String>> matches = server
                .callTool("search_emails", Map.of("queryText", FIRST_SEARCH, "resultLimit", 3))
                .findValues("summary")
                .stream()
                .map(mail -> List.of(
                        mail.path("receivedAt").asText().substring(0, 10),
                        mail.path("senderDisplayName").asText(),
                        mail.path("subject").asText()));
        String table = TerminalFormatter.table(List.of("DATE", "FROM", "SUBJECT"), matches);
        return """
                It has mirrored %s sample mails over IMAP. A search for "%s" finds:

                %s
                An agent has written a reply, which goes nowhere until you approve it:

                  %s
                """.formatted(mailCount, FIRST_SEARCH, table.indent(2), requestReply(server));
    }

    @Override
    public void rehearse(ServerClient server) throws InterruptedException {
        awaitMirror(server);
        for (int round = 0; round < REHEARSAL_ROUNDS; round++) {
            for (String query : REHEARSED_SEARCHES) {
                JsonNode found = server.callTool(
                        "search_emails", Map.of("queryText", query, "mode", round % 3 == 0 ? "hybrid" : "lexical"));
                if (found.findValue("storedEmailId") instanceof JsonNode best && round % 5 == 0) {
                    server.callTool("get_email_content", Map.of("storedEmailIds", List.of(best)));
                }
            }
            server.callTool("list_emails", Map.of());
            server.callTool("count_emails", Map.of());
        }
    }

    @Override
    public String exampleCall() {
        return "search_emails '{\"queryText\": \"" + FIRST_SEARCH + "\"}'";
    }

    @Override
    public void close() {
        mailServer.close();
    }

    private static void awaitMirror(ServerClient server) throws InterruptedException {
        Instant deadline = Instant.now().plus(SYNC_TIMEOUT);
        while (!server.callTool("count_emails", Map.of())
                .at("/freshness/complete")
                .asBoolean()) {
            if (Instant.now().isAfter(deadline)) {
                throw new CommandException("The sample mailbox could not be mirrored. The log, above, has the cause.");
            }
            Thread.sleep(250);
        }
    }

    /** Replies to a mail as an agent would, and returns the link to the review. */
    private static String requestReply(ServerClient server) {
        String email = server.callTool("list_emails", Map.of("queryText", "from:greta subject:timesheet"))
                .at("/emails/0/storedEmailId")
                .asText();
        return server.callTool(
                        "reply_to_email",
                        Map.of(
                                "storedEmailId",
                                email,
                                "audience",
                                "senderOnly",
                                "idempotencyKey",
                                "demo",
                                "plainTextBody",
                                "Hello Greta,\n\nAll fourteen hours were on the harbour: the lighting, and the bat survey. Sorry to hold up the bill.\n\nAnn"))
                .path("approvalUrl")
                .asText();
    }

    private static void printReceivedMail(String recipient, String subject) {
        System.out.println("The sample mail server has received \"" + UntrustedTextCleaner.line(subject) + "\" for "
                + UntrustedTextCleaner.line(recipient) + ".");
    }
}
