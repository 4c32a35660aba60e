package org.mailfathom.mail.cli.sample;

import java.time.Duration;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** An event that a sample mail invites to. For {@code day}, see {@link SampleDateResolver#day}. */
record SampleMeeting(
        String summary,
        String location,
        String day,
        LocalTime at,
        Duration length,
        @Nullable String description,
        @Nullable String rule) {
    private static final DateTimeFormatter STAMP = DateTimeFormatter.ofPattern("uuuuMMdd'T'HHmmssX", Locale.ROOT);

    /** An iTIP request (RFC 5546 §3.2.2). */
    SampleAttachment toInvitation(
            SampleDateResolver dates,
            String uid,
            ZonedDateTime sentAt,
            SamplePerson organizer,
            List<SamplePerson> attendees) {
        ZonedDateTime start = dates.day(day).atTime(at).atZone(ZoneOffset.UTC);
        var lines = new ArrayList<>(List.of(
                "BEGIN:VCALENDAR",
                "VERSION:2.0",
                "PRODID:-//MailFathom//Sample mailbox//EN",
                "METHOD:REQUEST",
                "BEGIN:VEVENT",
                "UID:" + uid,
                "DTSTAMP:" + STAMP.format(sentAt),
                "DTSTART:" + STAMP.format(start),
                "DTEND:" + STAMP.format(start.plus(length)),
                "SUMMARY:" + escape(summary),
                "LOCATION:" + escape(location),
                "ORGANIZER" + user(organizer)));
        if (description != null) {
            lines.add("DESCRIPTION:" + escape(description));
        }
        if (rule != null) {
            lines.add("RRULE:" + rule);
        }
        attendees.forEach(attendee -> lines.add("ATTENDEE;RSVP=TRUE" + user(attendee)));
        lines.addAll(List.of("END:VEVENT", "END:VCALENDAR"));
        // Long lines are folded (RFC 5545 §3.1).
        var calendar = String.join("\n", lines).replaceAll("(.{72})(?=.)", "$1\n ");
        return SampleAttachment.text("invite.ics", "text/calendar; method=REQUEST", calendar);
    }

    private static String user(SamplePerson person) {
        return ";CN=\"" + person.name() + "\":mailto:" + person.address();
    }

    private static String escape(String text) {
        return text.replaceAll("[\\\\;,]", "\\\\$0");
    }
}
