package org.mailfathom.lifecycle;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.mailfathom.access.Admission;
import org.mailfathom.access.Caller;
import org.mailfathom.access.Credentials;
import org.mailfathom.access.Doorkeeper;
import org.mailfathom.access.Requester;
import org.mailfathom.config.Roster;
import org.mailfathom.config.RuleSettings;
import org.mailfathom.config.Settings;
import org.mailfathom.connections.ConnectionKeeper;
import org.mailfathom.database.Database;
import org.mailfathom.kernel.Surface;
import org.mailfathom.outbox.Outgoing;
import org.mailfathom.outbox.Stage;
import org.mailfathom.rules.RuleBook;
import org.mailfathom.testing.Keys;

/** Revoking works at once, and an entry that is missing for a moment loses nothing. */
class RevokingTest extends WritingTestBase {
    private final String account = TestServer.account("work", imap, smtp.setting());

    private Optional<Caller.Credential> admitted(String key) {
        // Each from an address of its own, so that asking again and again is not taken for guessing.
        return server.bean(Doorkeeper.class)
                                .admit(Surface.MCP, key, UUID.randomUUID().toString())
                        instanceof Admission.Admitted admitted
                ? Optional.of(admitted.credential())
                : Optional.empty();
    }

    private void delete(String secret) throws IOException {
        Files.delete(server.home.directory().resolve(secret));
    }

    private Outgoing scheduleAndSaveARule() throws IOException {
        server.start(account);
        server.awaitMirror();
        server.bean(Database.class)
                .run(transaction -> RuleBook.store(
                        transaction,
                        new Requester("trusted", null, "owner"),
                        new RuleSettings("Star", List.of("work"), "from:bo", null, null, true, List.of(), null, false),
                        true));
        return send("trusted", toBo(""), server.clock.instant().plus(Duration.ofMinutes(2)));
    }

    /** Edits the file of the running server, and does what it then does by itself. */
    private void edit(String credentials, String... accounts) throws IOException {
        server.moreCredentials = credentials;
        server.configure(accounts);
        Roster edited = server.bean(Settings.class).reread().roster();
        TestServer.eventually(
                () -> assertThat(server.bean(Settings.class).roster()).isEqualTo(edited));
        server.bean(ConnectionKeeper.class).settleUnder(edited);
        server.bean(RuleBook.class).settle();
    }

    @Test
    void deletingAKeysFileRevokesTheKeyAndLaterEditsStillCount() throws IOException {
        server.moreCredentials = TRUSTED + ", {name: third, apiKey: 'file:third-key'}";
        server.start();

        delete("other-key");
        TestServer.eventually(() -> assertThat(admitted("the-other-key")).isEmpty());
        assertThat(admitted("the-key")).isPresent();

        server.moreCredentials = TRUSTED;
        server.configure();
        TestServer.eventually(() -> assertThat(admitted("the-third-key")).isEmpty());
        server.writeSecret("other-key", "the-other-key");
        TestServer.eventually(() -> assertThat(admitted("the-other-key")).isPresent());
    }

    @Test
    void aKeyThatIsDeletedOrReplacedIsRevokedWhileTheFileIsRefused() throws Exception {
        server.writeSecret("client.pub", Keys.newPublicKey());
        server.moreCredentials =
                TRUSTED + ", {name: third, apiKey: 'file:third-key'}, {name: signer, publicKey: 'file:client.pub'}";
        server.start();
        Files.writeString(server.home.configuration(), "mpc: {}");

        server.writeSecret("client.pub", Keys.newPublicKey());
        server.writeSecret("other-key", "");
        server.writeSecret("third-key", "another-key");

        TestServer.eventually(() -> assertThat(List.of(
                        admitted("the-other-key"),
                        admitted("the-third-key"),
                        server.bean(Credentials.class).named(Surface.MCP, "signer", null)))
                .allMatch(Optional::isEmpty));
        assertThat(admitted("the-key")).isPresent();

        server.writeSecret("other-key", "the-other-key");
        TestServer.eventually(() -> assertThat(admitted("the-other-key")).isPresent());
    }

    @Test
    void losingTheLastKeyDoesNotLetAnonymousCallersIn() throws IOException {
        server.start();
        Files.writeString(
                server.home.configuration(),
                "mcp: {allowAnonymous: true, authentication: [{name: assistant, apiKey: 'file:key'}]}");

        delete("key");

        TestServer.eventually(() -> assertThat(admitted("the-key")).isEmpty());
        assertThat(server.bean(Settings.class).mcp().allowsAnonymous()).isFalse();
    }

    @ParameterizedTest
    @ValueSource(strings = {"credential", "account"})
    void whatIsMissingForAMomentHoldsItsMailBackAndLosesNothing(String missing) throws IOException {
        Outgoing mail = scheduleAndSaveARule();

        if (missing.equals("credential")) {
            edit("", account);
        } else {
            edit(TRUSTED);
        }
        skip(Duration.ofMinutes(3));
        assertThat(smtp.delivered).isEmpty();
        edit(TRUSTED, account);
        skip(Duration.ofMinutes(3));

        assertThat(now("trusted", mail).state()).isEqualTo(Stage.SENT);
        assertThat(server.bean(RuleBook.class).inForce("work")).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"with another key", "too late"})
    void anEntryThatComesBackOtherwiseRevivesNothing(String how) throws IOException {
        Outgoing mail = scheduleAndSaveARule();
        edit("", account);
        server.stop();

        if (how.equals("too late")) {
            server.clock.advance(Duration.ofMinutes(11));
        } else {
            server.writeSecret("other-key", "a-new-key");
        }
        server.moreCredentials = TRUSTED;
        server.start(account);
        skip(Duration.ofMinutes(3));

        assertThat(now("trusted", mail).state()).isEqualTo(Stage.STALE);
        assertThat(smtp.commands).isEmpty();
        assertThat(server.bean(RuleBook.class).inForce("work")).isEmpty();
    }

    @Test
    void aMemberWhoIsMissingForAMomentKeepsTheirConnections() throws IOException {
        String both = "members: [{name: owner}, {name: bo}]";
        String shared = TestServer.account("work", imap, "sharedWith: [bo]");
        server.moreSettings = both;
        server.start(shared);
        String token = connectToWork("bo");

        server.moreSettings = "";
        edit(TRUSTED, account);
        assertThat(admitted(token)).isEmpty();
        server.moreSettings = both;
        edit(TRUSTED, shared);

        assertThat(admitted(token)).isPresent();
    }
}
