package org.mailfathom.mail.outlook;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.CharMatcher;
import com.google.common.collect.Iterables;
import com.google.common.net.PercentEscaper;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import net.fortuna.ical4j.model.ParameterList;
import net.fortuna.ical4j.model.Property;
import net.fortuna.ical4j.model.PropertyList;
import net.fortuna.ical4j.model.component.VEvent;
import net.fortuna.ical4j.model.parameter.Cn;
import net.fortuna.ical4j.model.parameter.PartStat;
import net.fortuna.ical4j.model.property.Attendee;
import net.fortuna.ical4j.model.property.Description;
import net.fortuna.ical4j.model.property.DtEnd;
import net.fortuna.ical4j.model.property.DtStamp;
import net.fortuna.ical4j.model.property.DtStart;
import net.fortuna.ical4j.model.property.Location;
import net.fortuna.ical4j.model.property.Organizer;
import net.fortuna.ical4j.model.property.RecurrenceId;
import net.fortuna.ical4j.model.property.Sequence;
import net.fortuna.ical4j.model.property.Summary;
import net.fortuna.ical4j.model.property.Uid;
import org.mailfathom.mail.outlook.MapiAddresses.Mailbox;
import org.mailfathom.mail.outlook.MapiObject.Named;

/**
 * The iCalendar text of a meeting request, cancellation or answer, which Outlook keeps only as properties
 * ([MS-OXCICAL]). Of a series it has the first meeting, and Outlook's own words for the pattern as its description.
 */
record MeetingCalendar(String method, String text) {
    private static final String CLASS = "ipm.schedule.meeting.";
    private static final String FOREIGN_UID = "vCal-Uid\1\0\0\0";
    private static final Map<String, PartStat> ANSWERS =
            Map.of("resp.pos", PartStat.ACCEPTED, "resp.neg", PartStat.DECLINED, "resp.tent", PartStat.TENTATIVE);
    private static final int TOPIC = 0x0070;

    static Optional<MeetingCalendar> of(MapiProperties message, MapiAddresses people) throws IOException {
        String messageClass = message.line(OutlookItem.MESSAGE_CLASS).toLowerCase(Locale.ROOT);
        if (!messageClass.startsWith(CLASS)) {
            return Optional.empty();
        }
        String kind = messageClass.substring(CLASS.length());
        PartStat answer = ANSWERS.get(kind);
        String method = answer != null ? "REPLY" : kind.equals("canceled") ? "CANCEL" : "REQUEST";
        MapiObject object = message.object();
        Instant start = message.time(object.idOf(Named.START)).orElse(null);
        if (start == null || (method.equals("REQUEST") && !kind.equals("request"))) {
            return Optional.empty();
        }
        boolean allDay = message.number(object.idOf(Named.ALL_DAY)) != 0;
        List<Property> event = new ArrayList<>(List.of(
                new Uid(uidOf(message.bytes(object.idOf(Named.MEETING_ID)))),
                new DtStamp(message.time(OutlookItem.SENT_AT).orElse(start)),
                new Sequence((int) message.number(object.idOf(Named.SEQUENCE))),
                new Summary(message.line(TOPIC).isEmpty() ? MimeHeaderBuilder.subjectOf(message) : message.line(TOPIC)),
                new Location(message.line(object.idOf(Named.LOCATION))),
                new Description(message.line(object.idOf(Named.RECURRENCE_IN_WORDS))),
                new DtStart<>(timeOf(start, allDay))));
        message.time(object.idOf(Named.END)).ifPresent(end -> event.add(new DtEnd<>(timeOf(end, allDay))));
        message.time(object.idOf(Named.REPLACED_OCCURRENCE))
                .ifPresent(replaced -> event.add(new RecurrenceId<>(timeOf(replaced, allDay))));
        for (Mailbox organizer : Iterables.limit(answer == null ? people.author() : people.to(), 1)) {
            event.add(new Organizer(new ParameterList(List.of(nameOf(organizer))), uriOf(organizer)));
        }
        for (Mailbox attendee : answer == null ? Iterables.concat(people.to(), people.cc()) : people.author()) {
            event.add(new Attendee(
                    new ParameterList(List.of(nameOf(attendee), requireNonNullElse(answer, PartStat.NEEDS_ACTION))),
                    uriOf(attendee)));
        }
        return Optional.of(new MeetingCalendar(
                method,
                "BEGIN:VCALENDAR\r\nVERSION:2.0\r\nPRODID:-//MailFathom//Outlook import//EN\r\nMETHOD:" + method
                        + "\r\n"
                        + new VEvent(new PropertyList(event.stream()
                                .filter(property -> !property.getValue().isEmpty())
                                .toList()))
                        + "END:VCALENDAR\r\n"));
    }

    /** A meeting from another program has that program's UID inside its id. */
    private static String uidOf(byte[] id) {
        String text = new String(id, ISO_8859_1);
        int foreign = text.indexOf(FOREIGN_UID);
        return foreign < 0
                ? HexFormat.of().withUpperCase().formatHex(id)
                : CharMatcher.javaIsoControl().removeFrom(text.substring(foreign + FOREIGN_UID.length()));
    }

    /** A whole day is stored as midnight in the organizer's zone, and nearly all zones lie from 10 hours behind UTC to 13 ahead. */
    private static Temporal timeOf(Instant time, boolean allDay) {
        return allDay ? LocalDate.ofInstant(time.plus(Duration.ofHours(13)), ZoneOffset.UTC) : time;
    }

    private static Cn nameOf(Mailbox person) {
        return new Cn(person.name().isEmpty() ? person.address() : person.name().replace('"', '\''));
    }

    private static URI uriOf(Mailbox person) {
        return URI.create("mailto:" + new PercentEscaper("@.-_+'=", false).escape(person.address()));
    }
}
