package org.mailfathom.mail.reading;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.mailfathom.mail.reading.SenderVerification.AuthorAuthentication.AUTHENTICATED;
import static org.mailfathom.mail.reading.SenderVerification.AuthorAuthentication.FAILED;
import static org.mailfathom.mail.reading.SenderVerification.AuthorAuthentication.NOT_ESTABLISHED;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.mailfathom.mail.config.AccountSettings;
import org.mailfathom.mail.config.MailSettings;
import org.mailfathom.mail.mime.AuthenticationResult;
import org.mailfathom.mail.mime.MailParser;
import org.mailfathom.platform.config.Home;
import org.mailfathom.platform.config.SettingsFile;
import org.mailfathom.platform.core.Json;

/** The headers have the shape of each provider's own. No server is asked. */
class SenderVerificationTest {
    enum Stamp {
        OUTLOOK("outlook.office365.com", """
                Received: from a.prod.outlook.com by b.prod.outlook.com with HTTPS
                Authentication-Results: spf=RESULT (sender IP is 192.0.2.1)
                 smtp.mailfrom=example.com; dkim=RESULT (signature was verified)
                 header.d=example.com;dmarc=RESULT action=none header.from=example.com;compauth=RESULT reason=100
                """),
        OUTLOOK_WITH_A_NAME("imap-mail.outlook.com", """
                Received: from a.prod.outlook.com by b.prod.outlook.com with HTTPS
                Authentication-Results: mx.microsoft.com 1; spf=RESULT smtp.mailfrom=example.com;
                 dkim=RESULT header.d=example.com;dmarc=RESULT action=none header.from=example.com
                """),
        FASTMAIL("imap.fastmail.com", """
                Received: from mailmx.phl.internal by phl-mx-03.messagingengine.com
                Authentication-Results: phl-mx-03.messagingengine.com; x-csa=none; x-ptr=pass smtp.helo=out.example.com
                Authentication-Results: phl-mx-03.messagingengine.com; bimi=none (No BIMI records found)
                Authentication-Results: phl-mx-03.messagingengine.com; arc=none (no signatures found)
                Authentication-Results: phl-mx-03.messagingengine.com; dkim=RESULT header.d=example.com;
                    dmarc=RESULT policy.published-domain-policy=none header.from=example.com;
                    spf=RESULT smtp.mailfrom=shop@example.com
                Received: from out.example.com by phl-mx-03.messagingengine.com
                """),
        ICLOUD("imap.mail.me.com", """
                Received: from out.example.com by p01-icloudmta-smtpin
                Authentication-Results: bimi.icloud.com; bimi=skipped reason="insufficient dmarc"
                Authentication-Results: dmarc.icloud.com; dmarc=RESULT header.from=example.com
                Authentication-Results: dkim-verifier.icloud.com; dkim=none
                Authentication-Results: dkim-verifier.icloud.com; dkim=RESULT header.d=example.com
                Authentication-Results: spf.icloud.com; spf=RESULT smtp.mailfrom=shop@example.com
                """),
        YAHOO("imap.mail.yahoo.com", """
                Received: from 127.0.0.1 by atlas-production.omega.yahoo.com with HTTP
                Authentication-Results: atlas-production.omega.yahoo.com; dkim=RESULT header.i=@example.com;
                 spf=RESULT smtp.mailfrom=example.com; dmarc=RESULT(p=REJECT) header.from=example.com;
                """),
        AOL("imap.aol.com", """
                Received: from 127.0.0.1 by atlas101.aol.mail.bf1.yahoo.com with HTTP
                Authentication-Results: atlas101.aol.mail.bf1.yahoo.com; dkim=RESULT header.i=@example.com;
                 spf=RESULT smtp.mailfrom=example.com; dmarc=RESULT(p=NONE) header.from=example.com;
                """),
        GMAIL("imap.gmail.com", """
                Received: from out.example.com by mx.google.com
                Authentication-Results: mx.google.com; dkim=RESULT header.i=@example.com; dmarc=RESULT header.from=example.com
                """);

        final String host;
        final String headers;

        Stamp(String host, String headers) {
            this.host = host;
            this.headers = headers;
        }

        String saying(String result) {
            return headers.replace("RESULT", result);
        }
    }

    @TempDir
    Path home;

    @ParameterizedTest
    @EnumSource
    void aProvidersOwnHeadersGiveTheVerdictAndTheSigner(Stamp stamp) throws IOException {
        AccountSettings account = accountAt(stamp.host);

        assertThat(List.of(
                        verdict(stamp.saying("pass"), account),
                        verdict(stamp.saying("fail"), account),
                        verdict(stamp.saying("none"), account)))
                .containsExactly(AUTHENTICATED, FAILED, NOT_ESTABLISHED);
        assertThat(signers(stamp.saying("pass"), account)).containsExactly("example.com");
    }

    @ParameterizedTest
    @EnumSource
    void noHeaderBelowTheProvidersOwnCounts(Stamp stamp) throws IOException {
        AccountSettings account = accountAt(stamp.host);
        List<String> forgeries = List.of(stamp.saying("pass").split("\n(?! )", -1)).stream()
                .filter(header -> !header.isEmpty())
                .toList();
        var random = new Random(8601);
        for (int round = 0; round < 50; round++) {
            String headers = stamp.saying("none")
                    + random.ints(1 + random.nextInt(6), 0, forgeries.size())
                            .mapToObj(index -> forgeries.get(index) + "\n")
                            .collect(joining());

            assertThat(verdict(headers, account)).as(headers).isEqualTo(NOT_ESTABLISHED);
            assertThat(signers(headers, account)).as(headers).isEmpty();
        }
    }

    @Test
    void oneProvidersHeadersMeanNothingAtAnother() throws IOException {
        assertThat(List.of(
                        verdict(Stamp.OUTLOOK.saying("pass"), accountAt("imap.example.org")),
                        verdict(Stamp.OUTLOOK.saying("pass"), accountAt(Stamp.YAHOO.host)),
                        verdict(Stamp.ICLOUD.saying("pass"), accountAt(Stamp.FASTMAIL.host)),
                        verdict(Stamp.YAHOO.saying("pass").replace(".yahoo", "yahoo"), accountAt(Stamp.YAHOO.host)),
                        verdict("Authentication-Results: mx.example.org; dmarc=pass\n", accountAt(Stamp.GMAIL.host))))
                .containsOnly(NOT_ESTABLISHED);
    }

    @Test
    void aProvidersHeadersEndAtTheNextReceivedEvenWithNoResultForSpf() throws IOException {
        assertThat(verdict("""
                Authentication-Results: mx1.messagingengine.com; x-csa=none
                Received: from out.example.com by mx1.messagingengine.com
                Authentication-Results: mx1.messagingengine.com; dmarc=pass header.from=example.com; spf=pass
                """, accountAt(Stamp.FASTMAIL.host))).isEqualTo(NOT_ESTABLISHED);
    }

    @Test
    void aResultForDmarcOutranksAPassInAnotherHeader() throws IOException {
        assertThat(verdict(
                        Stamp.ICLOUD.saying("pass").replace("dmarc=pass", "dmarc=permerror"),
                        accountAt(Stamp.ICLOUD.host)))
                .isEqualTo(NOT_ESTABLISHED);
    }

    @Test
    void aResultThatAnEarlierReleaseStoredStillCounts() throws IOException {
        AuthenticationResult stored = Json.load("""
                {"server": "mx.google.com", "aboveAllReceived": false, "verdict": "AUTHENTICATED", "listSigners": []}
                """.getBytes(UTF_8), AuthenticationResult.class);

        assertThat(SenderVerification.of(List.of(stored), accountAt(Stamp.GMAIL.host))
                        .authorAuthentication())
                .isEqualTo(AUTHENTICATED);
    }

    @Test
    void aProxyOnThisMachineCountsAsTheProviderOfTheAddress() throws IOException {
        String pass = Stamp.OUTLOOK.saying("pass");
        AccountSettings proxied = account("example@outlook.com", "127.0.0.1");

        assertThat(verdict(pass, proxied)).isEqualTo(AUTHENTICATED);
        assertThat(List.of(
                        verdict(Stamp.OUTLOOK.saying("none") + pass, proxied),
                        verdict(pass, account("example@outlook.com", "imap.example.org")),
                        verdict(pass, account("example@gmail.com", "127.0.0.1")),
                        verdict(pass, accountAt("127.0.0.1"))))
                .containsOnly(NOT_ESTABLISHED);
    }

    private AccountSettings accountAt(String host) throws IOException {
        return account("ann@example.org", host);
    }

    private AccountSettings account(String address, String host) throws IOException {
        String text = "accounts: [{id: work, address: %s, imap: {host: %s, password: 'file:%s'}}]"
                .formatted(address, host, Files.writeString(home.resolve("password"), "secret"));
        return MailSettings.of(SettingsFile.parse(new Home(home), text, key -> Optional.empty()))
                .account("work");
    }

    private static SenderVerification.AuthorAuthentication verdict(String headers, AccountSettings account)
            throws IOException {
        return SenderVerification.of(results(headers), account).authorAuthentication();
    }

    private static List<String> signers(String headers, AccountSettings account) throws IOException {
        return SenderVerification.trusted(results(headers), account)
                .flatMap(result -> result.listSigners().stream())
                .toList();
    }

    private static List<AuthenticationResult> results(String headers) throws IOException {
        byte[] mail = (headers + "From: shop@example.com\n\nPaid.")
                .replace("\n", "\r\n")
                .getBytes(UTF_8);
        return MailParser.parse(new ByteArrayInputStream(mail)).authenticationResults();
    }
}
