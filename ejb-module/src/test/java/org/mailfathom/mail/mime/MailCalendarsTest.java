package org.mailfathom.mail.mime;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.mailfathom.platform.core.Json;

class MailCalendarsTest {
    private static final String WEEKLY = """
            UID:a
            SUMMARY:Stand-up
            DTSTART;TZID=Europe/Berlin:20260316T090000
            DTEND;TZID=Europe/Berlin:20260316T093000
            """;

    private static String calendar(String method, String... events) {
        return "BEGIN:VCALENDAR\nMETHOD:" + method + "\n"
                + Stream.of(events)
                        .map(event -> "BEGIN:VEVENT\n" + event.strip() + "\nEND:VEVENT\n")
                        .collect(joining())
                + "END:VCALENDAR\n";
    }

    private static List<CalendarInvitation> read(String... parts) {
        var calendars = new MailCalendars();
        for (String part : parts) {
            calendars.add(MimePartInfo.file("invite.ics"), part.getBytes(UTF_8));
        }
        return calendars.invitations();
    }

    private static CalendarInvitation event(String method, String lines) {
        return Iterables.getOnlyElement(read(calendar(method, lines)));
    }

    @Test
    void aSeriesHasItsExclusionsMovesAndCancellationsAndKeepsItsHourInSummer() {
        List<CalendarInvitation> read = read(calendar(
                "REQUEST",
                "UID:a\nRECURRENCE-ID:20260323T080000Z\nDTSTART;TZID=Europe/Berlin:20260324T140000",
                WEEKLY
                        + "RRULE:FREQ=WEEKLY;UNTIL=20260420T070000Z\nEXDATE;TZID=Europe/Berlin:20260406T090000\nRDATE:20260501T100000Z",
                "UID:a\nRECURRENCE-ID;TZID=Europe/Berlin:20260413T090000\nSTATUS:CANCELLED"));

        assertThat(read.getFirst().firstOccurrences())
                .containsExactly(
                        "2026-03-16T08:00:00Z",
                        "2026-03-24T13:00:00Z",
                        "2026-03-30T07:00:00Z",
                        "2026-04-20T07:00:00Z",
                        "2026-05-01T10:00:00Z");
        assertThat(read.getFirst().excludedDates()).containsExactly("2026-04-06T07:00:00Z");
        assertThat(read).extracting(CalendarInvitation::title).containsOnly("Stand-up");
        assertThat(read).extracting(CalendarInvitation::status).containsExactly(null, null, "cancelled");
        assertThat(read)
                .extracting(CalendarInvitation::when)
                .containsExactly(
                        "Monday 16 March 2026, 09:00 to 09:30 (Europe/Berlin); the first of a series",
                        "Tuesday 24 March 2026, 14:00 (Europe/Berlin), instead of Monday 23 March 2026, 08:00 (UTC); this occurrence only",
                        "Cancelled: Monday 13 April 2026, 09:00 (Europe/Berlin); this occurrence only");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            FREQ=DAILY                           | 10
            FREQ=MONTHLY;BYDAY=3MO;COUNT=3;      | 3
            freq=weekly;byday=MO, WE;until=20260323 | 3
            FREQ=YEARLY;BYMONTH=2;BYMONTHDAY=30  | 1
            FREQ=SECONDLY                        | 0
            nonsense                             | 0
            """)
    void aRuleIsExpandedWhereThatIsCheap(String rule, int occurrences) {
        assertThat(event("REQUEST", WEEKLY + "RRULE:" + rule).firstOccurrences())
                .hasSize(occurrences);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            CANCEL  | DTSTART:20260316T090000Z~RRULE:FREQ=DAILY | Cancelled: Monday 16 March 2026, 09:00 (UTC); the whole series
            CANCEL  | RECURRENCE-ID;RANGE=THISANDFUTURE:20260316 | Cancelled: Monday 16 March 2026, all day; this and all later occurrences
            CANCEL  | UID:a | Cancelled
            PUBLISH | DTSTART;VALUE=DATE:20260316~DTEND;VALUE=DATE:20260318 | Monday 16 March 2026 to Tuesday 17 March 2026, all day
            REQUEST | DTSTART:20260315T230000Z~DTEND:20260316T230000Z~X-MICROSOFT-CDO-ALLDAYEVENT:TRUE | Monday 16 March 2026, all day
            REQUEST | DTSTART:20260316T230000~DURATION:PT2H | Monday 16 March 2026, 23:00 to Tuesday 17 March 2026, 01:00 (local time)
            REQUEST | DTSTART;TZID=Mars:20260316T090000 | Monday 16 March 2026, 09:00 (unknown time zone Mars)
            COUNTER | DTSTART:20260316T100000Z~X-MS-OLK-ORIGINALSTART:20260316T090000Z | Proposed: Monday 16 March 2026, 10:00 (UTC), instead of Monday 16 March 2026, 09:00 (UTC)
            """)
    void theTimeIsSaidInWords(String method, String lines, String when) {
        assertThat(event(method, lines.replace('~', '\n')).when()).isEqualTo(when);
    }

    @Test
    void aReplySaysWhoAnsweredWhat() {
        CalendarInvitation reply = event("REPLY", """
                COMMENT;LANGUAGE=en-GB:Sorry\\, I am away
                ATTENDEE;PARTSTAT=DECLINED;CN="Lee; of OPS\\";X-RESPONSE-COMMENT="Ill\\, alas":MAILTO:lee@example.com
                ATTENDEE;DELEGATED-FROM="mailto:a@x.org","mailto:b@x.org";PARTSTAT=accepted;EMAIL=bo@example.com:/123/principal/
                ATTENDEE;PARTSTAT=NEEDS-ACTION:mailto:cy@example.com""");

        assertThat(reply.comment()).isEqualTo("Sorry, I am away");
        assertThat(reply.attendees()).containsExactly("lee@example.com", "bo@example.com", "cy@example.com");
        assertThat(reply.responses())
                .containsExactly(
                        new CalendarInvitation.Response("lee@example.com", "Lee; of OPS\\", "declined", "Ill, alas"),
                        new CalendarInvitation.Response("bo@example.com", null, "accepted", null));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            CONFERENCE;VALUE=URI:tel:+1555~CONFERENCE;FEATURE=AUDIO,VIDEO:https://v.example/1 | https://v.example/1
            X-GOOGLE-CONFERENCE:https://meet.google.com/abc-defg-hij | https://meet.google.com/abc-defg-hij
            DESCRIPTION:Help<https://aka.ms/JoinTeamsMeeting>\\nHere<https://teams.microsoft.com/l/meetup-join/19%3a/0?c=1> | https://teams.microsoft.com/l/meetup-join/19%3a/0?c=1
            DESCRIPTION:See https://example.org/agenda~LOCATION:https://us02web.zoom.us/j/123?pwd=x\\; Room 4 | https://us02web.zoom.us/j/123?pwd=x
            DESCRIPTION:(https://acme.webex.com/acme/j.php?MTID=m1). | https://acme.webex.com/acme/j.php?MTID=m1
            DESCRIPTION:https://eur01.safelinks.protection.outlook.com/?url=https%3A%2F%2Fzoom.us%2Fj%2F1&data=2 | https://zoom.us/j/1
            X-ALT-DESC;FMTTYPE=text/html:<a href="https://zoom.us/j/1?a=1&amp;b=2">Go</a> | https://zoom.us/j/1?a=1&b=2
            DESCRIPTION:Join at https://rooms.example.com/quince | https://rooms.example.com/quince
            DESCRIPTION:Read https://example.org/agenda~CONFERENCE:javascript:alert(1) |
            """)
    void theJoinLinkIsToldFromOtherLinks(String lines, String link) {
        assertThat(event("REQUEST", lines.replace('~', '\n')).joinUrl()).isEqualTo(link);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "DESCRIPTION:Bring: tea\\nand Käse",
                "DESCRIPTION:Bring: tea<br>and <b>Käse</b>",
                "DESCRIPTION:\nBring: tea\nand Käse",
                "DESCRIPTION;CHARSET=ISO-8859-1;QUOTED-PRINTABLE:Bring: tea=0D=0A=\nand K=E4se",
                "X-ALT-DESC:<div>Bring: tea</div><div>and K&auml\\;se</div>"
            })
    void theDescriptionIsPlainText(String lines) {
        CalendarInvitation event = event("REQUEST", lines + "\nLOCATION:C:\\\\new");

        assertThat(event.description()).isEqualTo("Bring: tea\nand Käse");
        assertThat(event.location()).isEqualTo("C:\\new");
    }

    static Stream<UnaryOperator<String>> damage() {
        return Stream.of(
                text -> text.replace("\n", "\r"),
                text -> text.replace("\n", "\r\r\n"),
                text -> "\uFEFFSome notice\n" + text + "A footer",
                text -> text.indent(4),
                text -> text.replace("BEGIN", "begin").replace("END:V", "end:v").replace("SUMMARY", "summary"),
                text -> text.replace("END:VEVENT\n", ""),
                text -> text.replace("BEGIN:VCALENDAR\n", ""),
                text -> text.substring(0, text.lastIndexOf("\nEND:VEVENT")),
                text -> text.replace("END:VEVENT", "BEGIN:VALARM\nSUMMARY:Ring\nEND:VEVENT\nX-LATE:1"),
                text -> text.replace("END:VEVENT\nBEGIN", "END:VEVENT\nEND:VCALENDAR\nBEGIN:VCALENDAR\nBEGIN"),
                text -> text.replace("SUMMARY", "X-A;B=:\nX-B;=;;:\"\nSUMMARY;LANGUAGE=;X"));
    }

    @ParameterizedTest
    @MethodSource("damage")
    void aBrokenFileKeepsItsEvents(UnaryOperator<String> damage) {
        assertThat(read(damage.apply(calendar("PUBLISH", "UID:1\nSUMMARY:Out", "UID:2\nSUMMARY:Back"))))
                .extracting(CalendarInvitation::title)
                .containsExactly("Out", "Back");
    }

    @Test
    void aLineMayBeFoldedWithinACharacter() {
        var calendars = new MailCalendars();
        calendars.add(
                MimePartInfo.file("a.ics"),
                calendar("REQUEST", "SUMMARY:K\u00C3\r\n \u00A4se").getBytes(ISO_8859_1));

        assertThat(calendars.invitations().getFirst().title()).isEqualTo("Käse");
    }

    @Test
    void anEventInSeveralPartsIsShownOnceInItsNewestVersion() {
        String out = calendar("REQUEST", "UID:1\nSUMMARY:Out");

        assertThat(read(
                        out,
                        out.replace("SUMMARY", "DTSTAMP:20260101T000000Z\nSUMMARY"),
                        calendar("REQUEST", "UID:2\nSUMMARY:Early", "UID:2\nSEQUENCE:1\nSUMMARY:Late"),
                        calendar("PUBLISH", "SUMMARY:One", "SUMMARY:Two")))
                .extracting(CalendarInvitation::title)
                .containsExactly("Out", "Late", "One", "Two");
    }

    @Test
    void thousandsOfEventsStaySmallAndSaySo() {
        List<CalendarInvitation> read = read(calendar(
                "PUBLISH",
                IntStream.range(0, 3_000)
                        .mapToObj(n -> WEEKLY.replace("UID:a", "UID:" + n) + "RRULE:FREQ=DAILY")
                        .toArray(String[]::new)));

        assertThat(Json.of(read)).hasSizeLessThan(12_200);
        assertThat(read.getFirst().notice()).contains((3_000 - read.size()) + " more events");
    }

    @Provide
    Arbitrary<List<String>> pieces() {
        return Arbitraries.of(
                        "\nBEGIN:",
                        "\nEND:",
                        "VEVENT",
                        "VTIMEZONE",
                        "VCALENDAR",
                        "STANDARD",
                        "\nDTSTART",
                        "\nDESCRIPTION",
                        "\nATTENDEE",
                        "\nRRULE:FREQ=DAILY",
                        "\nEXDATE",
                        "\nRECURRENCE-ID",
                        "\nDURATION:P",
                        ";TZID=",
                        ";QUOTED-PRINTABLE",
                        ":20260316T090000",
                        ":99991231",
                        ":",
                        ";",
                        "=",
                        "\"",
                        "\\",
                        "\n",
                        " ",
                        "\t",
                        ",",
                        "ä",
                        "%",
                        "mailto:",
                        "\0")
                .list()
                .ofMaxSize(40);
    }

    @Property(seed = "1", tries = 500)
    void noDamageHidesALaterEvent(@ForAll("pieces") List<String> pieces) {
        String damaged = "BEGIN:VCALENDAR\nBEGIN:VEVENT\nX:" + String.join("", pieces) + "\nX:\nX:\n";

        assertThat(read(damaged + "BEGIN:VEVENT\nUID:last\nSUMMARY:Last"))
                .extracting(CalendarInvitation::title)
                .contains("Last");
    }
}
