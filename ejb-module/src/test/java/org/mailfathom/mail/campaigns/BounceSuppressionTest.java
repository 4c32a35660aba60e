package org.mailfathom.mail.campaigns;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.Resources;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.mailfathom.mail.outbox.OutgoingEmailStatus;
import org.mailfathom.mail.outbox.SendStage;
import org.mailfathom.platform.actions.ReviewContent;
import org.mailfathom.platform.core.ActionId;
import org.mailfathom.platform.lifecycle.TestServer;
import org.mailfathom.testing.Mail;
import org.mailfathom.testing.Reports;
import org.mailfathom.testing.ScriptedSmtp.Step;

/** Which bounces and refusals suppress an address, as real servers word them. */
class BounceSuppressionTest extends CampaignTestBase {
    private static final String TOO_FAST = "550 5.2.1 This user gets mail too quickly just now. Try again later";
    private static final String DISABLED = "550 5.2.1 The email account that you tried to reach is disabled.";

    private String sent(int number) {
        return smtp.delivered.get(number).text().replace("\r", "");
    }

    private static Mail notice(String subject, String text) {
        return Mail.about(subject).from("MAILER-DAEMON@example.org").saying(text);
    }

    private List<String> causes(ActionId id) {
        return deliveries(id, null).deliveries().stream()
                .map(entry -> requireNonNullElse(entry.cause(), entry.state().word()))
                .toList();
    }

    @Test
    void onlyAReportOfAnAddressThatIsClearlyGoneSuppressesIt() throws IOException {
        startWith(5);
        ActionId id = run(request(HELLO));
        arrive(
                Reports.bounce(sent(0), address(0), "5.2.1\nDiagnostic-Code: smtp; " + TOO_FAST),
                Reports.bounce(sent(1), address(1), "5.2.1\nDiagnostic-Code: smtp; " + DISABLED),
                Reports.bounce(sent(2), address(2), "5.0.0"),
                exim(3, "retry timeout exceeded"),
                exim(4, "Unrouteable address"));

        assertThat(causes(id))
                .containsExactly("soft_bounce", "hard_bounce", "soft_bounce", "soft_bounce", "hard_bounce");
        assertThat(suppressed()).containsOnlyKeys(address(1), address(4));
    }

    @Test
    void aBounceThatReturnsOnlyAFewHeadersIsLoggedAndSuppressesNobody() throws IOException {
        startWith(1);
        ActionId id = run(request(HELLO));
        String report = Resources.toString(Resources.getResource("org/mailfathom/mail/mime/too-fast.eml"), UTF_8)
                .replace("busy@example.com", address(0))
                .replace(
                        "Message-ID: <id-of-the-sent-mail@example.org>",
                        sent(0).lines()
                                .filter(line -> line.startsWith("Message-ID:"))
                                .findFirst()
                                .orElseThrow());
        imap.deliver(report.getBytes(UTF_8), server.clock.instant());

        TestServer.eventually(() -> assertThat(causes(id)).containsExactly("soft_bounce"));
        assertThat(suppressed()).isEmpty();
    }

    /** Exim gives a cause of its own only in the part for people. */
    private Mail exim(int number, String cause) {
        return notice("Mail delivery failed", """
                        --r

                        The following address(es) failed:

                          %s
                            %s
                        --r
                        Content-Type: message/delivery-status

                        Action: failed
                        Final-Recipient: rfc822;%1$s
                        Status: 5.0.0
                        --r
                        Content-Type: message/rfc822

                        %s
                        --r--""".formatted(address(number), cause, sent(number)))
                .header("Content-Type", "multipart/report; report-type=delivery-status; boundary=r");
    }

    @Test
    void theSameHoldsForARefusalAtRcpt() throws IOException {
        startWith(4);
        smtp.repliesByRecipient.putAll(Map.of(
                address(0),
                TOO_FAST,
                address(1),
                DISABLED,
                address(2),
                "550 Mailbox unavailable, try again later",
                address(3),
                "550 5.2.1 Mailbox temporarily disabled"));
        run(request(HELLO));
        awaitStage("trusted", send("trusted", toBo("to: [" + address(0) + "]")), SendStage.REFUSED);

        assertThat(suppressed()).containsOnlyKeys(address(1));
    }

    @Test
    void aBounceInFreeTextIsMatchedByTheMessageIdThatItQuotes() throws IOException {
        startWith(7);
        ActionId id = run(request(HELLO));
        String copy = "\n\n--- Below this line is a copy of the message.\n\n";
        arrive(
                notice(
                        "failure notice",
                        "I could not deliver your message.\n\n<" + address(0)
                                + ">:\nSorry, no mailbox here by that name. (#5.1.1)" + copy + sent(0)),
                notice("Mail delivery failed", "  " + address(1) + "\n    mailbox is full" + copy + sent(1)),
                notice(
                        "Warning: message delayed 24 hours",
                        "It has not yet been delivered. Delivery has failed so far for:\n\n  " + address(2) + copy
                                + sent(2)),
                notice(
                        "failure notice",
                        "<" + address(3) + ">:\nUser unknown" + copy + "Message-ID: <guessed@example.org>\n"),
                notice("Undeliverable", "No such user." + copy + sent(4).replaceAll("(?m)^", "> ")),
                notice(
                                "Undeliverable",
                                "<p>Delivery to " + address(5) + " failed: 550 5.1.1</p><pre>"
                                        + sent(5).replace("<", "&lt;") + "</pre>")
                        .header("Content-Type", "text/html"),
                notice("Thank you", "We have your mail, " + address(6) + copy + sent(6)));

        assertThat(causes(id))
                .containsExactly(
                        "hard_bounce", "soft_bounce", "accepted", "accepted", "soft_bounce", "hard_bounce", "accepted");
        assertThat(suppressed()).containsOnlyKeys(address(0), address(5));
    }

    @Test
    void freeTextAboutAMailToSeveralCountsOnlyForThoseItNames() throws IOException {
        start();
        OutgoingEmailStatus mail = awaitStage("trusted", send("trusted", toBo("cc: [cy@example.org]")), SendStage.SENT);
        arrive(
                notice("Undeliverable", "It could not be delivered.\n\n" + sent(0)),
                notice(
                        "Undeliverable",
                        "Your message\n  To: bo@example.org; cy@example.org\ndid not reach:\n\ncy@example.org\n  User unknown\n\n"
                                + sent(0)));

        assertThat(causes(mail.outgoingEmailId())).containsExactly("accepted", "hard_bounce");
        assertThat(suppressed()).isEmpty();
        assertThat(review(mail).facts().stream().flatMap(fact -> fact.lines().stream()))
                .filteredOn(line -> line.mark() != null)
                .containsExactly(new ReviewContent.Line("cy@example.org", null, "bounced"));
    }

    @Test
    void bouncesAndRepliesAreMatchedUnderTheMessageIdThatOutlookGivesAMail() throws IOException {
        startWith(1);
        List<ActionId> ids = new ArrayList<>();
        for (int number = 0; number < 4; number++) {
            smtp.script.put(Step.DOT, "250 2.0.0 OK <N" + number + "@AM9.prod.outlook.com> [Hostname=AM9]");
            ids.add(
                    number < 2
                            ? awaitStage("trusted", send("trusted", toBo("")), SendStage.SENT)
                                    .outgoingEmailId()
                            : run(request(HELLO)));
        }
        arrive(
                Reports.bounce("Message-ID: <N0@AM9.prod.outlook.com>\n", "bo@example.org", "5.2.2"),
                Reports.bounce(sent(1), "bo@example.org", "5.2.2"),
                Reports.bounce("Message-ID: <N2@AM9.prod.outlook.com>\n", address(0), "5.2.2"),
                Mail.about("unsubscribe").from(address(0)).header("In-Reply-To", "<N3@AM9.prod.outlook.com>"));

        assertThat(ids)
                .flatMap(this::causes)
                .containsExactly("soft_bounce", "soft_bounce", "soft_bounce", "unsubscribed");
    }
}
