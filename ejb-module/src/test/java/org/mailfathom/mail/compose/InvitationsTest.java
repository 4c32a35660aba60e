package org.mailfathom.mail.compose;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import jakarta.mail.Multipart;
import java.io.IOException;
import java.io.StringReader;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.fortuna.ical4j.data.CalendarBuilder;
import org.junit.jupiter.api.Test;
import org.mailfathom.mail.SendingTestBase;
import org.mailfathom.mail.compose.InvitationResponse.Answer;
import org.mailfathom.mail.mime.CalendarInvitation;
import org.mailfathom.mail.outbox.OutgoingEmailService;
import org.mailfathom.mail.outbox.OutgoingEmailStatus;
import org.mailfathom.mail.outbox.SendStage;
import org.mailfathom.platform.actions.ReviewContent.Fact;
import org.mailfathom.platform.actions.ReviewContent.Warning;
import org.mailfathom.platform.lifecycle.TestServer;
import org.mailfathom.testing.Mail;
import org.mailfathom.testing.ScriptedImap;

/** Reading invitations, and answering them. */
class InvitationsTest extends SendingTestBase {
    private static final String CALL = """
            UID:call@example.net
            SUMMARY:Call
            ORGANIZER;CN=Kim:mailto:kim@example.net
            DTSTART;TZID=Europe/Berlin:20260311T150000
            """;

    private static Mail invitation(String subject, String method, String lines) {
        return Mail.about(subject)
                .from("kim@example.net")
                .with(
                        "invite.ics",
                        "text/calendar",
                        ("BEGIN:VCALENDAR\nMETHOD:" + method + "\n" + lines.replaceFirst("UID:", "BEGIN:VEVENT\nUID:")
                                        + "\nEND:VEVENT\nEND:VCALENDAR\n")
                                .getBytes(UTF_8));
    }

    private List<CalendarInvitation> read(String query) {
        return server.read(server.only(query)).content().invitations();
    }

    private OutgoingEmailStatus respond(String query, Answer answer, String uid, String text) {
        var request = new InvitationResponseComposer.Request(server.only(query).storedEmailId(), answer, uid, text);
        return server.as("assistant", OutgoingEmailService.class, service -> service.respond(request, query + answer));
    }

    private List<String> approvedReply(OutgoingEmailStatus mail) throws Exception {
        approve(mail);
        awaitStage("assistant", mail, SendStage.SENT);
        var alternatives = (Multipart) smtp.delivered.getLast().parsed().getContent();
        assertThat(alternatives.getContentType()).startsWith("multipart/alternative");
        assertThat(alternatives.getBodyPart(1).getContentType())
                .isEqualTo("text/calendar; method=REPLY; charset=UTF-8");
        String calendar =
                new String(alternatives.getBodyPart(1).getInputStream().readAllBytes(), UTF_8);
        assertThat(calendar.lines()).allMatch(line -> line.getBytes(UTF_8).length <= 75);
        assertThat(new CalendarBuilder()
                        .build(new StringReader(calendar))
                        .validate()
                        .hasErrors())
                .isFalse();
        return calendar.replace("\r\n ", "").lines().toList();
    }

    @Test
    void invitationsAreReadFoundAndForwarded() throws Exception {
        for (String name : List.of("moved", "declined", "two-events", "join-link")) {
            receive(name + ".eml");
        }
        start();

        assertThat(read("subject:stand-up"))
                .extracting(CalendarInvitation::startsAt, CalendarInvitation::recurrenceId)
                .containsExactly(
                        tuple("2026-03-09T09:00:00Z", null), tuple("2026-03-17T14:00:00Z", "2026-03-16T09:00:00Z"));
        assertThat(read("subject:stand-up").getFirst().firstOccurrences())
                .hasSize(6)
                .contains("2026-03-17T14:00:00Z");
        assertThat(read("subject:lunch").getFirst().responses())
                .containsExactly(new CalendarInvitation.Response("lee@example.com", null, "declined", null));
        assertThat(read("\"return train\""))
                .extracting(CalendarInvitation::title)
                .containsExactly("Outbound train", "Return train");
        assertThat(read("quince").getFirst().joinUrl()).isEqualTo("https://meet.example.com/quince");
        var forward =
                (Multipart) deliver(answering("quince", ComposeRequest.AnswerMode.FORWARD, "to: [bo@example.org]"))
                        .parsed()
                        .getContent();
        assertThat(forward.getBodyPart(1).getInputStream()).asString(UTF_8).contains("UID:e@example.net");
    }

    @Test
    void anEmailWithEveryFieldAtItsLimitCanStillBeRead() throws IOException {
        String filler = "\"".repeat(9_000);
        String event = Stream.of("UID", "SUMMARY", "LOCATION", "COMMENT", "RRULE", "ORGANIZER", "DESCRIPTION")
                .map(name -> name + ":" + filler + "\n")
                .collect(joining());
        Mail mail = invitation("Huge " + "\"".repeat(900), "REQUEST", event)
                .header(
                        "To",
                        IntStream.range(0, 10)
                                .mapToObj(n -> n + "a".repeat(300) + "@example.org")
                                .collect(joining(",\r\n ")));
        imap.deliver(mail);
        start();

        assertThat(server.read(server.only("huge")).content().summary().subject())
                .startsWith("Huge");
    }

    @Test
    void anAnswerWaitsForReviewAndGoesToTheOrganizerAsTheInvitedAlias() throws Exception {
        imap.deliver(invitation(
                        "Call",
                        "REQUEST",
                        CALL
                                + "SEQUENCE:3\nRRULE:FREQ=DAILY\nATTENDEE:mailto:bo@example.org\nATTENDEE:MAILTO:Hello@example.org")
                .header("Reply-To", "other@example.net"));
        start();
        String note = "Gern, später; " + "😀".repeat(30) + "\nEND:VEVENT";

        OutgoingEmailStatus mail = respond("call", Answer.TENTATIVE, null, note);

        assertThat(mail.state()).isEqualTo(SendStage.AWAITING_REVIEW);
        assertThat(respond("call", Answer.TENTATIVE, null, note).outgoingEmailId())
                .isEqualTo(mail.outgoingEmailId());
        assertThat(review(mail).facts())
                .contains(
                        Fact.of("Answer", "Tentative"),
                        Fact.of("Event", "Call"),
                        Fact.of("When", "Wednesday 11 March 2026, 15:00 (Europe/Berlin); the first of a series"));
        assertThat(review(mail).warnings()).extracting(Warning::title).containsExactly("New recipient");
        assertThat(approvedReply(mail))
                .contains(
                        "METHOD:REPLY",
                        "UID:call@example.net",
                        "SEQUENCE:3",
                        "DTSTART:20260311T140000Z",
                        "ORGANIZER;CN=Kim:mailto:kim@example.net",
                        "COMMENT:Gern\\, später\\; " + "😀".repeat(30) + "\\nEND:VEVENT")
                .filteredOn(line -> line.startsWith("ATTENDEE"))
                .containsExactly("ATTENDEE;PARTSTAT=TENTATIVE;CN=Ann Example:mailto:Hello@example.org");
        assertThat(smtp.only().sender()).isEqualTo("hello@example.org");
        assertThat(smtp.only().recipients()).containsExactly("kim@example.net");
        assertThat(smtp.only().parsed().getSubject()).isEqualTo("Tentative: Call");
    }

    @Test
    void anAnswerToOneOccurrenceNamesItInTheOrganizersZone() throws Exception {
        String zone =
                "BEGIN:VTIMEZONE\nTZID:Office\nBEGIN:STANDARD\nDTSTART:19700101T000000\nTZOFFSETFROM:+0300\nTZOFFSETTO:+0300\nEND:STANDARD\nEND:VTIMEZONE\n";
        imap.deliver(invitation(
                        "Call",
                        "REQUEST",
                        zone + CALL.replace("kim@example.net", "kim@example.net?subject=Call")
                                + "RECURRENCE-ID;TZID=Office:20260310T090000")
                .from("lee@example.net"));
        start();

        OutgoingEmailStatus mail = respond("call", Answer.DECLINE, null, null);

        assertThat(review(mail).warnings())
                .extracting(Warning::title)
                .contains("The organizer is not the sender", "Not among the attendees");
        assertThat(approvedReply(mail))
                .contains(
                        "TZID:Office",
                        "ORGANIZER;CN=Kim:mailto:kim@example.net",
                        "RECURRENCE-ID;TZID=Office:20260310T090000",
                        "ATTENDEE;PARTSTAT=DECLINED;CN=Ann Example:mailto:ann@example.org");
    }

    @Test
    void whatAsksForNoAnswerIsRefusedWithTheReason() throws IOException {
        imap.deliver(Mail.about("plain"));
        imap.deliver(invitation("off", "CANCEL", CALL));
        imap.deliver(invitation("ticket", "PUBLISH", CALL));
        imap.deliver(invitation("answer", "REPLY", CALL));
        imap.deliver(invitation("mine", "REQUEST", CALL.replace("kim@example.net", "ann@example.org")));
        imap.deliver(invitation("nobody", "REQUEST", "UID:1"));
        imap.deliver(
                invitation("both", "REQUEST", CALL + "END:VEVENT\nBEGIN:VEVENT\n" + CALL.replace("call@", "other@")));
        start();

        Map.of(
                        "plain", "has no invitation",
                        "off", "is cancelled",
                        "ticket", "asks for no answer",
                        "answer", "is not one itself",
                        "mine", "is the organizer",
                        "nobody", "names no organizer",
                        "both", "Give the uid")
                .forEach((subject, reason) -> assertThatThrownBy(
                                () -> respond("subject:" + subject, Answer.ACCEPT, null, null))
                        .hasMessageContaining(reason));
        assertThat(review(respond("subject:both", Answer.ACCEPT, "other@example.net", null))
                        .passages())
                .anyMatch(passage -> passage.content().contains("UID:other@example.net"));
    }

    @Test
    void anInvitationShowsThatItsOrganizerHasCancelledItSince() throws IOException {
        imap.deliver(invitation("first", "REQUEST", CALL));
        imap.deliver(invitation("moved", "REQUEST", CALL.replace("T15", "T16") + "SEQUENCE:1"));
        imap.deliver(invitation("off", "CANCEL", CALL.replace("T15", "T16") + "SEQUENCE:2"));
        imap.deliver(invitation("stranger", "REQUEST", CALL + "SEQUENCE:9").from("lee@example.com"));
        start();

        assertThat(read("subject:first").getFirst().laterChanges())
                .extracting(CalendarInvitation.Update::storedEmailId, CalendarInvitation.Update::status)
                .containsExactly(
                        tuple(server.only("subject:off").storedEmailId().value(), "cancelled"));
        assertThat(read("subject:off").getFirst().laterChanges()).isEmpty();
        assertThat(review(respond("subject:first", Answer.ACCEPT, null, null)).warnings())
                .contains(new Warning(
                        "A later mail changes this event",
                        "Cancelled: Wednesday 11 March 2026, 16:00 (Europe/Berlin)."));
    }

    private static Mail cancellation(String subject, String lines) {
        return invitation(subject, "CANCEL", lines + "SEQUENCE:1");
    }

    @Test
    void onlyAVisibleMailOfTheOrganizerOrTheSameSenderCancelsAnEvent() throws IOException {
        imap.create("Junk", "\\Junk");
        imap.create("Junk/Old");
        imap.create("HR");
        imap.deliver(invitation("first", "REQUEST", CALL));
        imap.deliver(cancellation("stranger", CALL).from("\"kim@example.net\" <eve@example.com>"));
        imap.deliver(cancellation("forged", CALL)
                .header("Authentication-Results", "mx.example.org; dmarc=fail header.from=example.net"));
        for (String folder : List.of("Junk", "Junk/Old", "HR")) {
            imap.deliver(cancellation("unseen " + folder, CALL), folder);
        }
        String booked = CALL.replace("call@", "booked@");
        imap.deliver(invitation("booked", "REQUEST", booked).from("calendar@example.com"));
        imap.deliver(cancellation("customer", booked.replace("kim@", "eve@")).from("calendar@example.com"));
        String listed = CALL.replace("call@", "listed@");
        imap.deliver(invitation("listed", "REQUEST", listed)
                .from("Kim via Club <club@example.com>")
                .header("List-Id", "<club.example.com>"));
        imap.deliver(cancellation("member", listed)
                .from("Eve via Club <club@example.com>")
                .header("List-Id", "<club.example.com>"));
        String served = CALL.replace("call@", "served@");
        imap.deliver(invitation("served", "REQUEST", served).from("Calendar@Example.com"));
        imap.deliver(cancellation("off", served).from("calendar@example.com"));
        for (int n = 0; n < 100; n++) {
            imap.deliver(invitation("answer " + n, "REPLY", served).from("guest" + n + "@example.com"));
        }
        try (var home = new ScriptedImap()) {
            home.deliver(cancellation("elsewhere", CALL));
            server.start(TestServer.account("work", imap, "folders: {hidden: [HR]}"), TestServer.account("home", home));
            server.awaitMirror();

            assertThat(List.of("first", "booked", "listed"))
                    .allSatisfy(subject -> assertThat(
                                    read("subject:" + subject).getFirst().laterChanges())
                            .isEmpty());
            assertThat(read("subject:served").getFirst().laterChanges()).hasSize(1);
        }
    }

    @Test
    void aSeriesAndItsOccurrencesCountTheirOwnSequences() throws IOException {
        String series = CALL + "RRULE:FREQ=DAILY\n";
        String moved = CALL.replace("0311T15", "0312T17") + "RECURRENCE-ID:20260312T140000Z\nSEQUENCE:3\n";
        String both = series + "END:VEVENT\nBEGIN:VEVENT\n" + moved;
        imap.deliver(invitation("occurrence", "REQUEST", moved).header("Date", "2 Mar 2026 10:00:00 +0000"));
        imap.deliver(cancellation("off", series).header("Date", "3 Mar 2026 10:00:00 +0000"));
        imap.deliver(invitation("whole", "REQUEST", both.replace("call@", "other@"))
                .header("Date", "2 Mar 2026 10:00:00 +0000"));
        imap.deliver(invitation("again", "REQUEST", both.replace("call@", "other@"))
                .header("Date", "3 Mar 2026 10:00:00 +0000"));
        start();

        assertThat(read("subject:occurrence").getFirst().laterChanges())
                .extracting(CalendarInvitation.Update::status)
                .containsExactly("cancelled");
        assertThat(read("subject:off").getFirst().laterChanges()).isEmpty();
        assertThat(read("subject:whole"))
                .hasSize(2)
                .allSatisfy(event -> assertThat(event.laterChanges()).isEmpty());
    }
}
