package org.mailfathom.mail.mime;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.google.common.base.CharMatcher;
import com.google.common.collect.Lists;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.mailfathom.mail.mime.CalendarComponent.Property;
import org.mailfathom.platform.core.Refusal;
import org.mailfathom.platform.core.UntrustedTextCleaner;

/** The event of a mail that asks for an answer, and the iTIP reply to it (RFC 5546 §3.2.3). */
public final class AnswerableInvitation {
    private static final DateTimeFormatter UTC_TIME =
            DateTimeFormatter.ofPattern("uuuuMMdd'T'HHmmss'Z'", Locale.ROOT).withZone(ZoneOffset.UTC);
    private static final Set<String> ZONE_PROPERTIES =
            Set.of("TZID", "DTSTART", "TZOFFSETFROM", "TZOFFSETTO", "RRULE", "RDATE");
    private static final int MAX_LINE_BYTES = 75;
    private static final int MAX_OCCURRENCES = 100;

    /** A single event or a series. Of a mail that has only occurrences, all of those. */
    private final List<CalendarEvent> events;

    private AnswerableInvitation(List<CalendarEvent> events) {
        this.events = events;
    }

    /**
     * Finds it in a mail, or refuses with the reason why there is nothing to answer.
     *
     * @param uid chooses among several events
     */
    public static AnswerableInvitation in(InputStream raw, @Nullable String uid) throws IOException {
        List<List<CalendarEvent>> groups = new MimePartWalker((index, part, content) -> true)
                .walk(raw).calendars().eventsByUid().stream()
                        .filter(group -> uid == null || group.getFirst().uid().equals(uid))
                        .toList();
        if (groups.isEmpty()) {
            throw Refusal.invalidArgument(
                    uid == null
                            ? "That email has no invitation. Use reply_to_email."
                            : "That email has no invitation with that uid.");
        }
        List<List<CalendarEvent>> open = groups.stream()
                .map(AnswerableInvitation::openAmong)
                .filter(group -> !group.isEmpty())
                .toList();
        if (open.isEmpty()) {
            throw Refusal.invalidArgument(whyClosed(groups.getFirst().getFirst()));
        }
        if (open.size() > 1) {
            throw Refusal.invalidArgument("That email has " + open.size() + " invitations. Give the uid of one.");
        }
        return new AnswerableInvitation(open.getFirst());
    }

    private static List<CalendarEvent> openAmong(List<CalendarEvent> group) {
        return (group.getFirst().isOccurrence() ? group : group.subList(0, 1))
                .stream()
                        .filter(event -> whyClosed(event).isEmpty())
                        .limit(MAX_OCCURRENCES)
                        .toList();
    }

    /** Empty for an event that can be answered. */
    private static String whyClosed(CalendarEvent event) {
        if (event.isCancelled()) {
            return "That event is cancelled, so there is nothing to answer.";
        }
        if (!Set.of("REQUEST", "ADD", "").contains(event.method())) {
            return event.method().equals("PUBLISH")
                    ? "That email only publishes an event, and asks for no answer. Use reply_to_email."
                    : "That email is about an invitation, and is not one itself. Use reply_to_email.";
        }
        if (!organizerOf(event).contains("@")) {
            return "That invitation names no organizer with an address. Use reply_to_email.";
        }
        return event.uid().isEmpty()
                ? "That invitation has no UID, so no calendar could match an answer. Use reply_to_email."
                : "";
    }

    private static String organizerOf(CalendarEvent event) {
        return event.component().first("ORGANIZER") instanceof Property organizer
                ? CalendarEvent.person(organizer)
                : "";
    }

    /** Each event that a reply answers, with no details. */
    public List<CalendarInvitation> summaries() {
        return events.stream()
                .map(event -> new InvitationDescriber(event, 0).describe(null, List.of(), 0))
                .toList();
    }

    public HeaderAddress organizer() {
        Property organizer = requireNonNull(events.getFirst().component().first("ORGANIZER"));
        return new HeaderAddress(CalendarEvent.person(organizer), organizer.parameter("CN"));
    }

    /** All of them, as the invitation spells them. */
    public List<String> attendees() {
        return events.getFirst().component().all("ATTENDEE").stream()
                .map(CalendarEvent::person)
                .toList();
    }

    /**
     * Writes the reply, with LF line ends and none after the last line.
     *
     * @param status ACCEPTED, TENTATIVE or DECLINED
     * @param comment may be empty
     */
    public String reply(HeaderAddress attendee, String status, String comment, Instant now) {
        List<String> lines = Lists.newArrayList(
                "BEGIN:VCALENDAR", "PRODID:-//MailFathom//MailFathom//EN", "VERSION:2.0", "METHOD:REPLY");
        List<String> answers = new ArrayList<>();
        Map<String, CalendarComponent> zones = new LinkedHashMap<>();
        for (CalendarEvent event : events) {
            CalendarComponent component = event.component();
            answers.addAll(List.of(
                    "BEGIN:VEVENT",
                    "UID:" + event.uid(),
                    "SEQUENCE:" + event.sequence(),
                    "DTSTAMP:" + UTC_TIME.format(now),
                    "ORGANIZER" + user(organizer()),
                    "ATTENDEE;PARTSTAT=" + status + user(attendee)));
            for (String name : List.of("RECURRENCE-ID", "DTSTART", "DTEND")) {
                if (component.first(name) instanceof Property time) {
                    timeLine(time, event.zones(), zones).ifPresent(answers::add);
                }
            }
            answers.add("SUMMARY:"
                    + escaped(UntrustedTextCleaner.line(
                            component.text("SUMMARY"), MimeParserLimits.MAX_INVITATION_FIELD_LENGTH)));
            if (!comment.isEmpty()) {
                answers.add("COMMENT:" + escaped(comment));
            }
            answers.add("END:VEVENT");
        }
        zones.values().forEach(zone -> addZone(zone, lines));
        lines.addAll(answers);
        lines.add("END:VCALENDAR");
        return lines.stream().map(AnswerableInvitation::folded).collect(joining("\n"));
    }

    /** A time keeps its zone if the invitation defines that, which is then added to {@code used}. Otherwise it is put in UTC. */
    private static Optional<String> timeLine(
            Property property, CalendarZones zones, Map<String, CalendarComponent> used) {
        return Optional.ofNullable(CalendarTime.parse(property.value(), property.parameter("TZID"), zones))
                .map(time -> {
                    String name = property.name()
                            + (property.parameter("RANGE").equalsIgnoreCase("THISANDFUTURE")
                                    ? ";RANGE=THISANDFUTURE"
                                    : "");
                    String local = UTC_TIME.format(time.local()).replace("Z", "");
                    if (time.allDay()) {
                        return name + ";VALUE=DATE:" + local.substring(0, local.indexOf('T'));
                    }
                    Optional<CalendarComponent> definition =
                            time.zoneName().equals("UTC") ? Optional.empty() : zones.definitionOf(time.zoneName());
                    definition.ifPresent(zone -> used.putIfAbsent(zone.value("TZID"), zone));
                    if (definition.isEmpty() && time.zone() != null) {
                        return name + ":" + UTC_TIME.format(time.instant());
                    }
                    return name + (time.zoneName().isEmpty() ? "" : parameter("TZID", time.zoneName())) + ":" + local;
                });
    }

    private static void addZone(CalendarComponent zone, List<String> lines) {
        lines.add("BEGIN:" + zone.name());
        zone.properties().stream()
                .filter(property -> ZONE_PROPERTIES.contains(property.name()))
                .forEach(property -> lines.add(property.name() + ":" + property.value()));
        zone.children().forEach(observance -> addZone(observance, lines));
        lines.add("END:" + zone.name());
    }

    private static String user(HeaderAddress person) {
        String name = UntrustedTextCleaner.line(
                requireNonNullElse(person.displayName(), ""), MimeParserLimits.MAX_DISPLAY_NAME_LENGTH);
        return (name.isEmpty() ? "" : parameter("CN", name)) + ":mailto:"
                + person.address().replace("%", "%25");
    }

    private static String parameter(String name, String value) {
        String text = CharMatcher.javaIsoControl().or(CharMatcher.is('"')).removeFrom(value);
        return ";" + name + "=" + (CharMatcher.anyOf(";:,").matchesAnyOf(text) ? "\"" + text + "\"" : text);
    }

    /** RFC 5545 §3.3.11. */
    private static String escaped(String text) {
        return text.replaceAll("[\\\\;,]", "\\\\$0").replace("\n", "\\n");
    }

    /** RFC 5545 §3.1. ical4j's writer counts UTF-16 units, and so can exceed the limit and split a character. */
    private static String folded(String line) {
        var folded = new StringBuilder();
        int bytes = 0;
        for (int character : line.codePoints().toArray()) {
            int size = Character.toString(character).getBytes(UTF_8).length;
            if (bytes + size > MAX_LINE_BYTES) {
                folded.append("\n ");
                bytes = 1;
            }
            folded.appendCodePoint(character);
            bytes += size;
        }
        return folded.toString();
    }
}
