package org.mailfathom.mail.mime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mailfathom.mail.mime.MimeTestMails.multipart;
import static org.mailfathom.mail.mime.MimeTestMails.parse;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CalendarInvitationTest {
    private static final String ZONE = """
            BEGIN:VTIMEZONE
            TZID:Our Office
            BEGIN:STANDARD
            DTSTART:16010101T030000
            TZOFFSETTO:+0100
            RRULE:FREQ=YEARLY;BYDAY=-1SU;BYMONTH=10
            END:STANDARD
            BEGIN:DAYLIGHT
            DTSTART:16010101T020000
            TZOFFSETTO:+0200
            RRULE:FREQ=YEARLY;BYDAY=-1SU;BYMONTH=3
            END:DAYLIGHT
            END:VTIMEZONE
            """;

    static String calendar(String event) {
        return "Content-Type: text/calendar; charset=utf-8\r\n\r\nBEGIN:VCALENDAR\nMETHOD:REQUEST\n" + ZONE
                + "BEGIN:VEVENT\n" + event + "\nEND:VEVENT\nEND:VCALENDAR\n";
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ;TZID=W. Europe Standard Time:20250715T100000          | 2025-07-15T08:00:00Z
            ;TZID="America/New_York":20250715T100000               | 2025-07-15T14:00:00Z
            ;TZID=/example.org/2005/Europe/Berlin:20250715T100000  | 2025-07-15T08:00:00Z
            ;TZID=Our Office:20250715T100000                       | 2025-07-15T08:00:00Z
            ;TZID=Our Office:20250115T100000                       | 2025-01-15T09:00:00Z
            ;TZID=europe/berlin:20250715T100000                    | 2025-07-15T08:00:00Z
            ;TZID=(UTC+01:00) Amsterdam, Berlin:20250715T100000    | 2025-07-15T08:00:00Z
            ;TZID="(GMT-05.00) Eastern Time (US & Canada)":20250715T100000 | 2025-07-15T14:00:00Z
            ;TZID="tzone://Microsoft/Utc":20250715T100000          | 2025-07-15T10:00:00Z
            ;TZID=GMT+0530:20250715T100000                         | 2025-07-15T04:30:00Z
            ;tzid=Asia/Tokyo:20250715T1000                         | 2025-07-15T01:00:00Z
            :2025-07-15T10:00:00+02:00                             | 2025-07-15T08:00:00Z
            :20250715T100000                                       | 2025-07-15T10:00:00
            :20250230T100000Z                                      |
            ;TZID=Nowhere:20250715T100000                          | 2025-07-15T10:00:00
            :20250715T100000Z                                      | 2025-07-15T10:00:00Z
            ;VALUE=DATE:20250715                                   | 2025-07-15
            """)
    void theStartIsAnInstantWhereverItsZoneIsKnown(String start, String startsAt) {
        assertThat(parse(calendar("DTSTART" + start)).invitation().startsAt()).isEqualTo(startsAt);
    }

    @Test
    void anInvitationGivesWhatWhenWhereAndWho() {
        ParsedMail mail = parse(multipart("alternative", "\r\nJoin us", calendar("""
                SUMMARY;LANGUAGE=en:Plan\\, then "lun
                 ch"

                DTSTART:20250715T100000Z
                DURATION:PT1H30M
                LOCATION:Room 4\\nNorth
                ORGANIZER;CN="Lee: Ann":MAILTO:ann@example.org
                ATTENDEE;RSVP=TRUE:mailto:bo@example.org
                RRULE:FREQ=WEEKLY;COUNT=3
                BEGIN:VALARM
                ATTENDEE:mailto:alarm@example.org
                END:VALARM""")));
        assertThat(mail.invitation())
                .extracting("method", "title", "startsAt", "endsAt", "location", "organizer", "attendees", "recurrence")
                .containsExactly(
                        "REQUEST",
                        "Plan, then \"lunch\"",
                        "2025-07-15T10:00:00Z",
                        "2025-07-15T11:30:00Z",
                        "Room 4 North",
                        "ann@example.org",
                        List.of("bo@example.org"),
                        "FREQ=WEEKLY;COUNT=3");
        assertThat(mail.body().text()).isEqualTo("Join us");
        assertThat(mail.attachments()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"P1W,2025-07-22T10:00:00Z", "P2DT1H,2025-07-17T11:00:00Z", "+PT90S,2025-07-15T10:01:30Z", "-P1D,"})
    void aDurationGivesTheEnd(String duration, String endsAt) {
        ParsedMail mail = parse(calendar("DTSTART:20250715T100000Z\nDURATION:" + duration));
        assertThat(mail.invitation().endsAt()).isEqualTo(endsAt);
    }

    @ParameterizedTest
    @ValueSource(strings = {"bare text", "note; more text", "X-A;B=\"open:c", "X-A;B:c"})
    void aMalformedLineCostsOnlyItself(String line) {
        assertThat(parse(calendar(line + "\nSUMMARY:Lunch")).invitation().title())
                .isEqualTo("Lunch");
    }

    @ParameterizedTest
    @ValueSource(strings = {"END:X", "BEGIN:X\nBEGIN:Y\nEND:X", "X;ENCODING=QUOTED-PRINTABLE;CHARSET=none:a"})
    void readingGoesOnAfterAMismatchedEndOrAnUnknownCharset(String lines) {
        CalendarInvitation read =
                parse(calendar("SUMMARY:Lunch\n" + lines + "\nLOCATION:Here")).invitation();
        assertThat(read.title()).isEqualTo("Lunch");
        assertThat(read.location()).isEqualTo("Here");
    }

    @Test
    void blankLinesMayPrecedeTheCalendar() {
        String mail = calendar("SUMMARY:Lunch").replace("BEGIN:VCALENDAR", "\r\nBEGIN:VCALENDAR");
        assertThat(parse(mail).invitation().title()).isEqualTo("Lunch");
    }

    @Test
    void anInvitationStaysSmall() {
        String x = "x".repeat(9_000);
        String event = "SUMMARY:" + x + "\nLOCATION:" + x + "\nRRULE:" + x + "\nORGANIZER:" + x
                + ("\nATTENDEE:mailto:" + "y".repeat(35)).repeat(900);
        assertThat(parse(calendar(event)).invitation().toString()).hasSizeLessThan(7_000);
    }

    @Test
    void anUnreadableCalendarStaysAnAttachment() {
        ParsedMail mail = parse("Content-Type: text/calendar\r\n\r\nnonsense");
        assertThat(mail.invitation()).isNull();
        assertThat(mail.attachments()).extracting(Attachment::fileName).containsExactly("invite.ics");
    }
}
