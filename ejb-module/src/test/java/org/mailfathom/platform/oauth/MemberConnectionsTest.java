package org.mailfathom.platform.oauth;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.mailfathom.mail.MailPermissions;
import org.mailfathom.mail.access.MailAccessProfiles;
import org.mailfathom.mail.config.MailScope;
import org.mailfathom.mail.config.MailSettings;
import org.mailfathom.mail.outbox.OutgoingEmailStatus;
import org.mailfathom.mail.reading.EmailReading;
import org.mailfathom.platform.access.Caller;
import org.mailfathom.platform.access.Grant;
import org.mailfathom.platform.access.authentication.BearerAuthenticator;
import org.mailfathom.platform.access.authentication.BearerTokenResult;
import org.mailfathom.platform.access.authentication.ConsoleSignIns;
import org.mailfathom.platform.config.CredentialSettings;
import org.mailfathom.platform.config.ResourceScope;
import org.mailfathom.platform.config.Settings;
import org.mailfathom.platform.core.AdminPermissions;
import org.mailfathom.platform.core.ApiSurface;
import org.mailfathom.platform.core.Refusal;
import org.mailfathom.platform.database.Database;
import org.mailfathom.platform.database.DiskSpace;
import org.mailfathom.platform.lifecycle.TestServer;
import org.mailfathom.testing.Mail;
import org.mailfathom.testing.Residue;
import org.mailfathom.testing.StandInIssuer;

class MemberConnectionsTest extends ConnectionTestBase {
    private void signIn() {
        assertThat(server.bean(ConsoleSignIns.class).signIn("ann", "a long secret", "here"))
                .isInstanceOf(ConsoleSignIns.Result.Admitted.class);
    }

    private ConnectionAdministration.Verdict revokeAs(String operator, String id) {
        return server.as(operator, ConnectionAdministration.class, all -> all.revoke(id));
    }

    private static String nameOf(MemberConnections.Created created) {
        return "connection:" + created.connection().connection();
    }

    @Test
    void aTokenOpensMcpAloneWithWhatWasChosenAndIsStoredNowhere() throws IOException {
        MemberConnections.Created created = connect("ann", terms(READ, "work"));

        assertThat(grantOf(created.token()))
                .isEqualTo(new Grant(READ, ResourceScope.only(MailSettings.ACCOUNTS, List.of("work"))));
        assertThat(server.bean(BearerAuthenticator.class).authenticate(ApiSurface.ADMIN, created.token(), "here"))
                .isEqualTo(new BearerTokenResult.Unknown());
        assertThat(server.as("operator", ConnectionAdministration.class, all -> all.list(null, 10, null))
                        .connections())
                .singleElement()
                .matches(view -> view.lastUsedAt() != null && view.profile().equals("Read only"));
        TestServer.assumeH2();
        server.stop();
        Path home = server.home.directory();
        assertThat(Residue.of("laptop", home)).contains("database");
        assertThat(Residue.of(created.token().substring(4).toLowerCase(Locale.ROOT), home))
                .doesNotContain("database");
    }

    @Test
    void theCeilingHoldsAsItIsNowForConnectionsAndEntries() throws IOException {
        String token = connect("ann", terms(ALL, "work")).token();
        ann = "permissions: [mailfathom.mail.read]";
        boot();

        assertThat(grantOf(token).permissions()).isEqualTo(READ);
        assertThat(grantOf("the-key").permissions()).isEqualTo(READ);
        assertThat(server.asMember("ann", MemberConnections.class, MemberConnections::overview)
                        .connections()
                        .getFirst()
                        .profile())
                .isEqualTo("Custom, narrowed by the operator");
        assertThatThrownBy(() ->
                        server.as("operator", ConnectionAdministration.class, all -> all.list("nobody", 10, null)))
                .hasMessageStartingWith("not_found");
        assertThatThrownBy(() -> connect("ann", terms(List.of(MailPermissions.SEND), "work")))
                .hasMessageContaining("the operator allows");
        assertThatThrownBy(() ->
                        connect("bo", terms(List.of(MailPermissions.MAIL_READ, AdminPermissions.ADMIN_READ), "bos")))
                .hasMessageStartingWith("invalid_argument");
    }

    @Test
    void aRaisedCeilingWidensNoConnection() throws IOException {
        ann = "permissions: [mailfathom.mail.read]";
        boot();
        String token = connect("ann", terms(MailAccessProfiles.CORRESPONDENCE.permissions(), "work"))
                .token();
        ann = "";
        boot();

        assertThat(grantOf(token).permissions()).isEqualTo(READ);
    }

    @Test
    void anotherMembersAccountIsReachedOnlyWhileItIsShared() throws IOException {
        assertThatThrownBy(() -> connect("bo", terms(READ, "work"))).hasMessageContaining("your accounts");
        assertThatThrownBy(() -> connect("bo", terms(READ, "bos", "work"))).hasMessageContaining("only what is yours");
        String earlier = connect("bo", terms(READ, "bos")).token();
        work = "sharedWith: [bo]";
        boot();
        String token = connect("bo", terms(READ, "work", "bos")).token();

        assertThat(grantOf(token).resources(MailSettings.ACCOUNTS)).containsExactly("work", "bos");
        assertThat(grantOf(earlier).resources(MailSettings.ACCOUNTS)).containsExactly("bos");
        work = "";
        boot();
        assertThat(grantOf(token).resources(MailSettings.ACCOUNTS)).containsExactly("bos");
    }

    @Test
    void onlyTheOperatorAllowsAConnectionWithNoReview() throws IOException {
        var unreviewed = new OAuthConsentChoices(ALL, List.of("work"), null, CredentialSettings.Review.NONE);
        assertThatThrownBy(() -> connect("ann", unreviewed)).hasMessageContaining("Only the operator");

        ann = "allowUnreviewed: true";
        boot();
        String token = connect("ann", unreviewed).token();
        assertThat(admitted(token).orElseThrow().review()).isEqualTo(CredentialSettings.Review.NONE);

        ann = "";
        boot();
        assertThat(admitted(token).orElseThrow().review()).isEqualTo(CredentialSettings.Review.IRREVERSIBLE);
    }

    @Test
    void revokingShutsItOutKillsItsLinksAndStopsWhatItHadWaitingOrScheduled() throws IOException {
        imap.deliver(Mail.about("Figures").with("a.csv", "text/csv", "42".getBytes(UTF_8)), "INBOX");
        server.awaitMirror();
        MemberConnections.Created created = connect("ann", terms(ALL, "work"));
        var request = new EmailReading.Request(
                List.of(server.only("").storedEmailId().value()), null, false, false, false, true);
        String link = server.as(nameOf(created), EmailReading.class, reading -> reading.read(request, null))
                .emails()
                .getFirst()
                .content()
                .attachments()
                .getFirst()
                .downloadUrl();
        OutgoingEmailStatus waiting = send(nameOf(created), toBo(""));
        assertThat(approve(
                        send(nameOf(created), toBo(""), server.clock.instant().plus(Duration.ofHours(1)))))
                .isTrue();
        assertThat(server.download(link)).isPresent();

        assertThat(revokeAs("operator", created.connection().connection()))
                .isEqualTo(ConnectionAdministration.Verdict.ACCEPTED);

        assertThat(admitted(created.token())).isEmpty();
        assertThat(server.download(link)).isEmpty();
        assertThat(approve(waiting)).isFalse();
        skip(Duration.ofHours(2));
        assertThat(smtp.delivered).isEmpty();
        assertThat(statesOf("ann")).containsExactly("RevokedByOperator");
    }

    @Test
    void onAFullDiskAMemberSignsInRevokesAndSignsOutButCreatesNothing() {
        TestServer.assumeH2();
        MemberConnections.Created created = connect("ann", terms(READ, "work"));
        ConsoleSignIns signIns = server.bean(ConsoleSignIns.class);
        DiskSpace.of(server.home).keepFree(Long.MAX_VALUE);
        try {
            String session = ((ConsoleSignIns.Result.Admitted) signIns.signIn("ann", "a long secret", "here")).token();
            assertThat(signIns.resume(session)).isPresent();
            assertThat(Refusal.causeOf(catchThrowable(() -> connect("ann", terms(READ, "work")))))
                    .map(Refusal::code)
                    .contains(Refusal.Code.DISK_FULL);

            assertThat(admitted(created.token())).isPresent();
            server.asMember("ann", MemberConnections.class, connections -> {
                connections.revoke(created.connection().connection());
                return true;
            });
            assertThat(admitted(created.token())).isEmpty();

            signIns.signOut(session);
            assertThat(signIns.resume(session)).isEmpty();
        } finally {
            DiskSpace.of(server.home).keepFree(0);
        }
    }

    @Test
    void aNarrowedOperatorSeesAndRevokesOnlyConnectionsToItsOwnAccounts() throws IOException {
        server.writeSecret("narrow-key", "the-narrow-operators-key");
        server.moreAdminCredentials = "{name: narrow, apiKey: 'file:narrow-key', accounts: [work]}";
        work = "sharedWith: [bo]";
        boot();
        String inScope = connect("ann", terms(READ, "work")).connection().connection();
        String wider = connect("bo", terms(READ, "work", "bos")).connection().connection();
        String emptied = connect("bo", terms(READ, "bos")).connection().connection();
        // What the erasure of its only account leaves.
        server.bean(Database.class)
                .run(transaction ->
                        transaction.update("update client_connection set accounts = '' where id = ?", emptied));

        assertThat(server.as("narrow", ConnectionAdministration.class, all -> all.list(null, 10, null))
                        .connections())
                .map(ConnectionView::connection)
                .containsExactly(inScope);
        assertThat(List.of(revokeAs("narrow", wider), revokeAs("narrow", emptied)))
                .containsOnly(ConnectionAdministration.Verdict.CONNECTION_UNKNOWN);
        assertThat(List.of(revokeAs("narrow", inScope), revokeAs("operator", emptied)))
                .containsOnly(ConnectionAdministration.Verdict.ACCEPTED);
    }

    @Test
    void turningAMemberBackOnRevivesNothing() throws IOException {
        String token = connect("ann", terms(READ, "work")).token();
        ann = "mcp: false";
        boot();
        assertThat(List.of(admitted(token), admitted("the-key"))).containsOnly(Optional.empty());
        assertThatThrownBy(() -> connect("ann", terms(READ, "work"))).hasMessageContaining("turned MCP off");

        ann = "";
        boot();
        assertThat(admitted(token)).isEmpty();
        assertThat(statesOf("ann")).containsExactly("MemberTurnedOff");
    }

    @Test
    void itEndsAtItsExpiry() {
        String token = connect("ann", terms(READ, "work")).token();
        server.clock.advance(Duration.ofDays(29));
        assertThat(admitted(token)).isPresent();
        server.clock.advance(Duration.ofDays(1));
        assertThat(admitted(token)).isEmpty();
    }

    @Test
    void itLapsesWhenItsMemberStaysAwayAndALaterSignInDoesNotBringItBack() throws IOException {
        more = "signIn: {connectionsLapseAfterDays: 7}";
        boot();
        signIn();
        String token = connect("ann", terms(READ, "work")).token();
        server.clock.advance(Duration.ofDays(6));
        signIn();
        server.clock.advance(Duration.ofDays(6));
        assertThat(admitted(token)).isPresent();

        server.clock.advance(Duration.ofDays(1));
        assertThat(admitted(token)).isEmpty();
        signIn();
        assertThat(admitted(token)).isEmpty();
    }

    @Test
    void anOutsideTokenActsAsTheMemberWhoseSubjectItHas() throws IOException {
        try (var issuer = new StandInIssuer();
                var other = new StandInIssuer()) {
            server.moreCredentials =
                    "{name: idp, oauth: {issuer: '%1$s'}}, {name: listed, oauth: {issuer: '%1$s', authorizedSubjects: [stranger]}}, {name: mailed, oauth: {issuer: '%1$s', subjectClaim: email}}, {name: elsewhere, oauth: {issuer: '%2$s', authorizedSubjects: [u7]}}"
                            .formatted(issuer.url, other.url);
            server.moreSettings =
                    "members: [{name: ann}, {name: bo, subject: u7, issuer: '%s', permissions: [mailfathom.mail.read]}]"
                            .formatted(issuer.url);
            server.start(TestServer.account("work", imap), TestServer.account("bos", imap, "member: bo"));
            String audience = "http://127.0.0.1:8080/mcp";

            assertThat(admitted(issuer.token(issuer.claims(audience).subject("u7")))
                            .orElseThrow())
                    .extracting(
                            Caller.Credential::member,
                            bo -> bo.grant().permissions(),
                            bo -> MailScope.of(bo.grant()).accounts())
                    .containsExactly("bo", READ, List.of("bos"));
            assertThat(admitted(issuer.token(issuer.claims(audience).subject("stranger"))))
                    .isEmpty();
            assertThat(List.of(false, true))
                    .map(verified -> admitted(issuer.token(
                                    issuer.claims(audience).claim("email", "u7").claim("email_verified", verified)))
                            .isPresent())
                    .containsExactly(false, true);
            assertThat(admitted(other.token(other.claims(audience).subject("u7")))
                            .orElseThrow()
                            .member())
                    .isEqualTo("ann");
        }
    }

    @Test
    void turningPasswordsOffEndsTheSessionsThatTheyOpened() throws IOException {
        String session = ((ConsoleSignIns.Result.Admitted)
                        server.bean(ConsoleSignIns.class).signIn("ann", "a long secret", "here"))
                .token();
        more = "signIn: {passwords: false, oidc: {issuer: 'https://id.example.org', clientId: console}}";
        boot();

        assertThat(server.bean(ConsoleSignIns.class).resume(session)).isEmpty();
        assertThat(server.bean(ConsoleSignIns.class).signIn("ann", "a long secret", "here"))
                .isEqualTo(new ConsoleSignIns.Result.Wrong());
    }

    @Test
    void aLapsedConnectionStaysSoWhenTheOperatorLiftsTheRule() throws IOException {
        more = "signIn: {connectionsLapseAfterDays: 7}";
        boot();
        signIn();
        String token = connect("ann", terms(READ, "work")).token();
        server.clock.advance(Duration.ofDays(7));
        Files.writeString(
                server.home.configuration(),
                Files.readString(server.home.configuration()).replace(more, ""));

        TestServer.eventually(
                () -> assertThat(server.bean(Settings.class).live().signIn().lapseAfter())
                        .isNull());
        TestServer.eventually(() -> assertThat(admitted(token)).isEmpty());
    }

    @Test
    void aTokenIsHeldToItsGrantWhereAnybodyGetsIn() throws IOException {
        String token = connect("bo", terms(READ, "bos")).token();
        Files.writeString(
                server.home.configuration(),
                Files.readString(server.home.configuration()).replaceFirst("mcp: .*", "mcp: {allowAnonymous: true}"));
        server.restart();

        assertThat(grantOf(token).resources(MailSettings.ACCOUNTS)).containsExactly("bos");
        assertThat(admitted("mfk_revoked")).isEmpty();
    }
}
