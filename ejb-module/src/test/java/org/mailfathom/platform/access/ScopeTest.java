package org.mailfathom.platform.access;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.mailfathom.mail.ThreadId;
import org.mailfathom.mail.mailbox.EmailSummary;
import org.mailfathom.mail.reading.EmailReading;
import org.mailfathom.mail.search.AccountListingService;
import org.mailfathom.mail.search.EmailCounter;
import org.mailfathom.mail.search.EmailFilters;
import org.mailfathom.mail.search.EmailSearch;
import org.mailfathom.mail.sync.SyncStatusReport;
import org.mailfathom.platform.core.ApiSurface;
import org.mailfathom.platform.core.Refusal;
import org.mailfathom.platform.lifecycle.MirrorTestBase;
import org.mailfathom.platform.lifecycle.TestServer;
import org.mailfathom.testing.Mail;
import org.mailfathom.testing.ScriptedImap;

/** An account outside a credential's scope looks as if it did not exist. */
class ScopeTest extends MirrorTestBase {

    @Test
    void aNarrowedCredentialFindsNoTraceOfAnotherAccount() throws IOException {
        try (var home = new ScriptedImap()) {
            Mail shared = Mail.about("to both");
            imap.deliver(shared);
            home.deliver(shared);
            home.deliver(
                    Mail.about("diagnosis").replyingTo(shared).with("scan.txt", "text/plain", new byte[] {'x'}),
                    "Health");
            server.moreCredentials = "{name: colleague, apiKey: 'file:other-key', accounts: [work]}";
            server.start(TestServer.account("work", imap), TestServer.account("home", home));
            server.awaitMirror();
            EmailSummary secret = server.only("diagnosis");
            assertThat(server.count("").total()).isEqualTo(3);

            assertThat(server.as("colleague", AccountListingService.class, accounts -> accounts.list(null))
                            .accounts())
                    .extracting(AccountListingService.Entry::accountId)
                    .containsExactly("work");
            assertThat(server.as(
                                    "colleague",
                                    EmailCounter.class,
                                    emailCounter -> emailCounter.count(
                                            "in:anywhere", EmailFilters.NONE, EmailCounter.GroupBy.FOLDER, null))
                            .groups())
                    .containsExactly(new EmailCounter.Group("INBOX", 1, 1));
            assertThat(server.as(
                                    "colleague",
                                    EmailSearch.class,
                                    emailSearch -> emailSearch.search(
                                            "diagnosis", EmailFilters.NONE, EmailSearch.Mode.HYBRID, 20, null))
                            .matches())
                    .isEmpty();
            assertThat(read(List.of(secret.storedEmailId().value()), null)
                            .emails()
                            .getFirst()
                            .failure())
                    .isEqualTo(read(List.of("eaaaaaaaaaaaaaaaa"), null)
                            .emails()
                            .getFirst()
                            .failure());
            assertThatThrownBy(() -> read(List.of(), secret.threadId()))
                    .hasMessage(ThreadId.notFound().getMessage());
            assertThat(refusal("{accounts: [home]}")).isEqualTo(refusal("{accounts: [nowhere]}"));
            assertThat(refusal("{folders: [Health]}")).isEqualTo(refusal("{folders: [Nowhere]}"));
        }
    }

    @Test
    void aCallThatBeganBeforeAnAccountLeftGoesOnWithTheOthers() throws IOException {
        imap.deliver(Mail.about("kept"));
        server.start(TestServer.account("work", imap), "{id: old, local: true}");
        server.awaitMirror();
        CredentialLookup lookup = server.bean(CredentialLookup.class);
        Caller agent = lookup.named(ApiSurface.MCP, "assistant", null).orElseThrow();
        Caller operator = lookup.named(ApiSurface.ADMIN, "operator", null).orElseThrow();

        server.configure(TestServer.account("work", imap));
        server.reconfigure();

        assertThat(agent.call(() -> server.bean(AccountListingService.class).list(null))
                        .accounts())
                .extracting(AccountListingService.Entry::accountId)
                .containsExactly("work");
        assertThat(agent.call(() -> server.bean(EmailCounter.class).count("", EmailFilters.NONE, null, null))
                        .total())
                .isEqualTo(1);
        assertThat(operator.call(() -> server.bean(SyncStatusReport.class).status())
                        .accounts())
                .hasSize(1);
    }

    private EmailReading.Page read(List<String> ids, ThreadId thread) {
        return server.as(
                "colleague",
                EmailReading.class,
                reading -> reading.read(new EmailReading.Request(ids, thread, false, false, false, false), null));
    }

    private String refusal(String filters) {
        return catchThrowableOfType(
                        Refusal.class,
                        () -> server.as(
                                "colleague",
                                EmailCounter.class,
                                emailCounter -> emailCounter.count("", TestServer.filters(filters), null, null)))
                .getMessage();
    }
}
