package org.mailfathom.mail.compose;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.mailfathom.mail.compose.ComposeRequest.AnswerMode.EVERYONE;
import static org.mailfathom.mail.compose.ComposeRequest.AnswerMode.FORWARD;
import static org.mailfathom.mail.compose.ComposeRequest.AnswerMode.SENDER_ONLY;

import com.google.common.hash.Hashing;
import jakarta.mail.Multipart;
import jakarta.mail.internet.MimeMessage;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.mailfathom.mail.SendingTestBase;
import org.mailfathom.mail.outbox.OutgoingEmailStatus;
import org.mailfathom.mail.outbox.SendStage;
import org.mailfathom.platform.actions.review.ActionReviews;
import org.mailfathom.platform.attachments.AttachmentUploads;
import org.mailfathom.platform.attachments.UploadId;
import org.mailfathom.platform.blobs.AttachedFile;
import org.mailfathom.platform.core.ActionId;
import org.mailfathom.testing.Mail;
import org.mailfathom.testing.ScriptedSmtp;

/** The mail that reaches the SMTP server, as another mail program reads it. */
class MessageComposerTest extends SendingTestBase {
    private static String alternative(MimeMessage mail, int number) throws Exception {
        return ((Multipart) mail.getContent()).getBodyPart(number).getContent().toString();
    }

    @Test
    void aMailNamesItsSenderAndNeitherItsBccNorThisMachine() throws Exception {
        start();
        ScriptedSmtp.Delivered sent = deliver(
                toBo(
                        "to: ['\"Berg, Bo\" <bo@example.org>'], cc: ['Bo \"B\" Berg <BO@example.org>', 'bo@example.org <bo@example.org>'], bcc: [cy@example.org], text: \".\\n.dot\\r\\nżółw\""));

        assertThat(sent.recipients()).containsExactly("bo@example.org", "cy@example.org");
        assertThat(sent.text())
                .contains("From: Ann Example <ann@example.org>", "To: \"Berg, Bo\" <bo@example.org>")
                .doesNotContain("cy@", "Cc:")
                .matches("\\p{ASCII}+");
        assertThat(sent.parsed().getContent()).isEqualTo(".\r\n.dot\r\nżółw\r\n");
        assertThat(sent.parsed().getMessageID()).matches("<[0-9a-f-]{36}@example.org>");
        assertThat(smtp.commands).contains("EHLO example.org");
    }

    @Test
    void aLongSubjectIsAsciiOnTheWireAndTheSameToItsReader() throws Exception {
        start();
        String subject = "ağaç łąka 😀".repeat(10);

        ScriptedSmtp.Delivered sent = deliver(toBo("subject: " + subject));

        assertThat(sent.text()).matches("\\p{ASCII}+");
        assertThat(sent.parsed().getSubject()).isEqualTo(subject);
    }

    @Test
    void aLineBreakMakesNoHeaderAndABadAddressIsNamedBeforeAnyReview() throws IOException {
        start();
        for (String field : List.of("subject: %s", "to: [%s]", "cc: [%s]", "bcc: [%s]", "from: %s")) {
            for (String text : List.of(
                    "\"bo@example.org\\r\\nBcc: eve@example.net\"",
                    "\"Bo\\nBcc: <eve@example.net>\"",
                    "\"Bo\\u2028 <bo@example.org>\"")) {
                assertThatThrownBy(() -> send("assistant", toBo(field.formatted(text))))
                        .hasMessageContaining(field.replaceFirst(":.*", ""))
                        .hasMessageContaining("line break");
            }
        }
        for (String bad : List.of(
                "bo",
                "bo@",
                "bo@example",
                "b o@example.org",
                "a@example.org, b@example.org",
                "a@example.org, Bo <b@example.org>",
                "bo@[127.0.0.1]",
                "bo@127.0.0.1",
                "bo..x@example.org",
                "ｂo@example.org",
                "bo@ｅxample.org",
                "bo@example.org.",
                "all: bo@example.org;")) {
            assertThatThrownBy(() -> send("assistant", toBo("cc: ['" + bad + "']")))
                    .hasMessageStartingWith("invalid_argument: cc: \"" + bad + "\"");
        }
        assertThatThrownBy(() -> upload("assistant", "a\r\nX: y.txt", "text/plain", new byte[1]))
                .hasMessageContaining("fileName");
        assertThatThrownBy(() -> upload("assistant", "a.txt", "text/plain\r\nX: y", new byte[1]))
                .hasMessageContaining("mediaType");
        assertThatThrownBy(() -> send("assistant", toBo("from: boss@example.org")))
                .hasMessageContaining("from must be");
        assertThatThrownBy(() -> send("assistant", toBo("text: ' '"))).hasMessageContaining("plainTextBody is blank");
        assertThat(server.asMember("owner", ActionReviews.class, ActionReviews::overview)
                        .waitingInAll())
                .isZero();
    }

    @Test
    void aReplyIsThreadedQuotedAndFromTheAliasThatWasWrittenTo() throws Exception {
        imap.deliver(Mail.about("AW: Plans")
                .from("robot@example.org")
                .header("Reply-To", "desk@example.org")
                .header("To", "Hello@example.org")
                .header("Message-ID", "<last@example.com>")
                .header(
                        "References",
                        IntStream.range(0, 40)
                                .mapToObj(number -> "<" + number + "@example.com>")
                                .collect(joining(" ")))
                .html("<p>One &lt;b&gt;</p><p style='display:none'>secret</p>"));
        start();

        ScriptedSmtp.Delivered sent = deliver(answering("Plans", SENDER_ONLY, "html: <p>Thank you</p>"));

        MimeMessage mail = sent.parsed();
        assertThat(List.of(sent.sender(), sent.recipients(), mail.getSubject(), mail.getHeader("In-Reply-To", "")))
                .containsExactly("hello@example.org", List.of("desk@example.org"), "AW: Plans", "<last@example.com>");
        assertThat(mail.getHeader("References", "").split("\\s+"))
                .hasSize(32)
                .startsWith("<0@example.com>", "<10@example.com>")
                .endsWith("<last@example.com>");
        assertThat(alternative(mail, 0)).matches("Thank you\r\n\r\nOn .*, robot@example.org wrote:\r\n> One <b>\r\n");
        assertThat(alternative(mail, 1))
                .contains("<blockquote", "One &lt;b&gt;")
                .doesNotContain("secret");
    }

    @Test
    void aReplyToEveryoneReachesEachOnceAndNeverItsOwnSender() throws IOException {
        imap.deliver(Mail.about("Theirs")
                .from("bo@example.org")
                .header("To", "ANN@example.org, cy@example.org")
                .header("Cc", "Bo@example.org, hello@example.org, di@example.org"));
        imap.deliver(
                Mail.about("Mine")
                        .from("ann@example.org")
                        .header("To", "bo@example.org")
                        .header("Cc", "cy@example.org"),
                "Sent");
        imap.deliver(Mail.about("Odd")
                .from("bo@example.org")
                .header("Reply-To", "ann@example.org")
                .header("To", "cy@example.org"));
        start();

        assertThat(deliver(answering("Odd", SENDER_ONLY, "")).recipients()).containsExactly("bo@example.org");
        assertThat(deliver(answering("Theirs", EVERYONE, "")).recipients())
                .containsExactly("bo@example.org", "cy@example.org", "di@example.org");
        assertThat(deliver(answering("Mine", SENDER_ONLY, "")).recipients()).containsExactly("bo@example.org");
    }

    @Test
    void aForwardCarriesTheTextAndTheFilesBesideAnUpload() throws Exception {
        byte[] pdf = new byte[700_000];
        new Random(1).nextBytes(pdf);
        imap.deliver(Mail.about("Bill")
                .saying("It is due.")
                .with("bill.pdf", "application/pdf", pdf)
                .with("sums.csv", "text/csv; charset=iso-8859-2", new byte[] {(byte) 0xB3}));
        start();
        String name = "Zażółć \"gęślą\" 😀; jaźń.txt";
        UploadId note = upload("trusted", "/home/ann/" + name, "text/plain", "a\nb".getBytes(UTF_8));
        UploadId mail =
                upload("trusted", "old.eml", "message/rfc822", Mail.about("Old").bytes());

        MimeMessage sent = deliver(answering(
                        "Bill",
                        FORWARD,
                        "to: [cy@example.org], text: '', attachments: [" + note.value() + ", " + mail.value() + "]"))
                .parsed();

        var parts = (Multipart) sent.getContent();
        assertThat(sent.getSubject()).isEqualTo("Fwd: Bill");
        assertThat(sent.getHeader("In-Reply-To")).isNull();
        assertThat(alternative(sent, 0))
                .startsWith("---------- Forwarded message")
                .contains("From: Bo Berg <bo@example.com>", "It is due.");
        assertThat(parts.getBodyPart(1).getFileName()).isEqualTo(name);
        assertThat(parts.getBodyPart(1).getInputStream()).hasBinaryContent("a\nb".getBytes(UTF_8));
        assertThat(((MimeMessage) parts.getBodyPart(2).getContent()).getSubject())
                .isEqualTo("Old");
        assertThat(parts.getBodyPart(3).getInputStream()).hasBinaryContent(pdf);
        assertThat(parts.getBodyPart(4).getContentType()).isEqualTo("text/csv; charset=iso-8859-2");
    }

    @Test
    void aCallersHtmlLosesWhatRunsSubmitsOrLoads() throws Exception {
        start();
        String html = alternative(deliver(toBo("""
                html: '<style>@import "https://evil.example/a";</style><script>evil()</script><form action="https://evil.example"><input></form>
                <p onclick="evil()" style="color:red;font-family:evil;background:url(https://evil.example/b)">Good <b>morning</b></p><img src="https://evil.example/c">
                <a href="javascript:evil()">x</a><iframe src="https://evil.example"></iframe><table background="//evil.example"></table><a href="https://example.org/">y</a>'""")).parsed(), 1);

        assertThat(html)
                .contains("<b>morning</b>", "color:red", "href=\"https://example.org/\"")
                .doesNotContain("evil", "<form", "<input");
    }

    @Test
    void aSignatureWaitsForReviewAndThenStandsOnceAboveTheQuotation() throws Exception {
        imap.deliver(Mail.about("Question"));
        start();
        ActionId change = server.call(
                        MailSignatures.class,
                        signatures -> signatures.set("work", null, "<b>Ann</b><br>Studio<script>1</script>"))
                .actionId();
        assertThat(deliver(toBo("")).text()).doesNotContain("Studio");

        server.decide(change, ActionReviews.Decision.APPROVE);

        MimeMessage reply =
                deliver(answering("Question", SENDER_ONLY, "html: Thank you")).parsed();
        assertThat(alternative(reply, 0)).startsWith("Thank you\r\n\r\n-- \r\nAnn\r\nStudio\r\n\r\nOn ");
        assertThat(alternative(reply, 1)).contains("<b>Ann</b>").doesNotContain("script");
        assertThat(deliver(toBo("text: \"Hi\\nAnn\\nStudio\"")).text()).containsOnlyOnce("Studio");
        assertThat(deliver(toBo("signed: false")).text()).doesNotContain("Studio");
    }

    @Test
    void storedMailNeedsTheReadPermissionAndAnUploadItsOwnCredential() throws IOException {
        imap.deliver(Mail.about("Bill").with("bill.pdf", "application/pdf", new byte[9]));
        server.moreCredentials = "{name: blind, apiKey: 'file:other-key', permissions: [mailfathom.mail.send]}";
        start();
        String stored =
                server.only("Bill").attachments().getFirst().attachmentId().value();
        UploadId others = upload("assistant", "a.txt", "text/plain", new byte[1]);

        assertThatThrownBy(() -> send("blind", toBo("attachments: [" + stored + "]")))
                .hasMessageStartingWith("forbidden");
        assertThatThrownBy(() -> send("blind", answering("Bill", SENDER_ONLY, "")))
                .hasMessageStartingWith("forbidden");
        assertThatThrownBy(() -> send("blind", toBo(""), Instant.now().plusSeconds(99)))
                .hasMessageStartingWith("forbidden");
        assertThatThrownBy(() -> send("blind", toBo("attachments: [" + others.value() + "]")))
                .hasMessageStartingWith("not_found");
        assertThat(review(send("assistant", toBo("attachments: [" + stored + "]")))
                        .files())
                .map(AttachedFile::fileName)
                .containsExactly("bill.pdf");
        assertThat(review(send("assistant", answering("Bill", FORWARD, "to: [bo@example.org]")))
                        .files())
                .as("one copy for every mail")
                .isEqualTo(review(send("assistant", toBo("attachments: [" + stored + "]")))
                        .files());
    }

    @Test
    void anUploadIsWhatWasAnnouncedNeverChangesAndOutlivesItsDayInAMail() throws IOException {
        start();
        byte[] bytes = "abc".getBytes(UTF_8);
        UploadId id = server.call(
                        AttachmentUploads.class,
                        uploads -> uploads.announce(
                                "a.txt",
                                "text/plain",
                                3,
                                Hashing.sha256().hashBytes(bytes).toString()))
                .attachmentId();
        ComposeRequest attaching = toBo("attachments: [" + id.value() + "]");
        assertThatThrownBy(() -> put("assistant", id, new byte[2])).hasMessageContaining("sizeBytes");
        assertThatThrownBy(() -> put("assistant", id, new byte[3])).hasMessageContaining("sha256");
        assertThatThrownBy(() -> put("trusted", id, bytes)).hasMessageStartingWith("not_found");
        assertThatThrownBy(() -> send("assistant", attaching)).hasMessageContaining("no bytes yet");

        assertThat(put("assistant", id, bytes)).isEqualTo(put("assistant", id, bytes));
        assertThatThrownBy(() -> put("assistant", id, new byte[3])).hasMessageStartingWith("conflict");
        OutgoingEmailStatus mail = send("assistant", attaching);
        skip(Duration.ofDays(2));

        assertThatThrownBy(() -> send("assistant", attaching)).hasMessageStartingWith("not_found");
        approve(mail);
        assertThat(smtp.only().text()).contains("YWJj");
    }

    @Test
    void twentyFiveMegabytesPassAndOneByteMoreDoesNot() throws IOException {
        start();
        assertThatThrownBy(() ->
                        upload("assistant", "a", "video/mp4", new byte[OutgoingAttachmentCollector.MAX_BYTES + 1]))
                .hasMessageStartingWith("limit_exceeded");
        String full = upload("assistant", "a", "video/mp4", new byte[OutgoingAttachmentCollector.MAX_BYTES])
                .value();
        String more = upload("assistant", "b", "video/mp4", new byte[1]).value();

        assertThat(send("assistant", toBo("attachments: [" + full + "]")).state())
                .isEqualTo(SendStage.AWAITING_REVIEW);
        assertThatThrownBy(() -> send("assistant", toBo("attachments: [" + full + ", " + more + "]")))
                .hasMessageStartingWith("limit_exceeded");
    }
}
