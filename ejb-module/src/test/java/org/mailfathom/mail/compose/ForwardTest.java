package org.mailfathom.mail.compose;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import jakarta.mail.Part;
import jakarta.mail.internet.MimeMultipart;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.mailfathom.mail.DraftId;
import org.mailfathom.mail.SendingTestBase;
import org.mailfathom.mail.drafts.Drafts;
import org.mailfathom.mail.outbox.OutgoingEmailStatus;
import org.mailfathom.mail.outbox.SendStage;
import org.mailfathom.platform.blobs.AttachedFile;
import org.mailfathom.testing.Mail;
import org.mailfathom.testing.ScriptedSmtp;

/** A forward carries what a mail shows, though that is no attachment. */
class ForwardTest extends SendingTestBase {
    private static final String PICTURE = "the bytes of a picture";
    private static final String ENCODED = Base64.getEncoder().encodeToString(PICTURE.getBytes(UTF_8));
    private static final String EVENT = """
            BEGIN:VCALENDAR
            VERSION:2.0
            METHOD:REQUEST
            BEGIN:VEVENT
            UID:e@example.net
            SUMMARY:Call
            DTSTART:20260311T150000Z
            DESCRIPTION:Join at https://meet.example.com/quince
            END:VEVENT
            END:VCALENDAR
            """;
    private static final String CALENDAR = "Content-Type: text/calendar; charset=utf-8; method=REQUEST\n\n" + EVENT;

    private static String parts(String boundary, String... parts) {
        return Stream.of(parts)
                        .map(part -> "--" + boundary + "\n" + part + "\n")
                        .collect(joining()) + "--" + boundary + "--";
    }

    private static Mail multipart(String subject, String subtype, String... parts) {
        return Mail.about(subject)
                .header("Content-Type", "multipart/" + subtype + "; boundary=b")
                .saying(parts("b", parts));
    }

    private ComposeRequest forward(String query) {
        return answering(query, ComposeRequest.AnswerMode.FORWARD, "to: [bo@example.org]");
    }

    private static Map<String, Part> filesOf(ScriptedSmtp.Delivered mail) throws Exception {
        Map<String, Part> files = new LinkedHashMap<>();
        if (mail.parsed().getContent() instanceof MimeMultipart mixed) {
            for (int index = 1; index < mixed.getCount(); index++) {
                assertThat(files.put(mixed.getBodyPart(index).getFileName(), mixed.getBodyPart(index)))
                        .isNull();
            }
        }
        return files;
    }

    @Test
    void pastedPicturesAreInTheReviewAndInTheMail() throws Exception {
        imap.deliver(multipart(
                "Error",
                "related",
                "Content-Type: text/html\n\n<link href='cid:look'><p>I get this:</p><img src='cid:one'><img src='cid:two'><img src=\"data:image/gif;base64,"
                        + ENCODED + "\"><img src='data:image/gif;base64,A'>",
                "Content-Type: image/png\nContent-ID: <one>\nContent-Disposition: inline; filename=screen.png\nContent-Transfer-Encoding: base64\n\n"
                        + ENCODED,
                "Content-Type: image/jpeg\nContent-ID: <two>\n\nanother picture",
                "Content-Type: text/css\nContent-ID: <look>\n\np {}",
                "Content-Type: text/plain\nContent-Disposition: attachment; filename=log.txt\n\nthe log"));
        start();

        OutgoingEmailStatus mail = send("assistant", forward("Error"));
        List<String> names = List.of("log.txt", "picture-1.gif", "screen.png", "picture-3.jpg");
        assertThat(review(mail).files()).map(AttachedFile::fileName).isEqualTo(names);
        approve(mail);
        awaitStage("assistant", mail, SendStage.SENT);

        Map<String, Part> files = filesOf(smtp.only());
        assertThat(files.keySet()).containsExactlyElementsOf(names);
        assertThat(files.values())
                .map(file -> new String(file.getInputStream().readAllBytes(), UTF_8))
                .containsExactly("the log", PICTURE, PICTURE, "another picture");
    }

    @Test
    void anInvitationGoesAlongOnceAlsoThroughADraft() throws Exception {
        imap.deliver(multipart("Call", "alternative", "\nSee the calendar.", CALENDAR));
        imap.deliver(multipart(
                "Twice",
                "mixed",
                "Content-Type: multipart/alternative; boundary=a\n\n" + parts("a", "\nSee the calendar.", CALENDAR),
                "Content-Type: application/ics; name=meeting.ics\n\n" + EVENT));
        start();

        DraftId draft = server.as("trusted", Drafts.class, drafts -> drafts.save(forward("subject:Call")))
                .draftId();
        server.as("trusted", Drafts.class, drafts -> drafts.update(draft, writing("text: Join us"), null));
        assertThat(imap.mailsIn("Drafts").values()).singleElement().asString().contains("invite.ics");
        awaitStage("trusted", server.as("trusted", Drafts.class, drafts -> drafts.send(draft, null)), SendStage.SENT);

        Map<String, Part> files = filesOf(smtp.only());
        assertThat(files).containsOnlyKeys("invite.ics");
        assertThat(files.get("invite.ics").getContentType()).isEqualTo("text/calendar; charset=utf-8; method=REQUEST");
        assertThat(files.get("invite.ics").getInputStream()).hasContent(EVENT);
        assertThat(filesOf(deliver(forward("Twice")))).containsOnlyKeys("meeting.ics");
    }
}
