package org.mailfathom.mail.mime;

import com.google.common.base.Ascii;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.mailfathom.platform.core.ResultBudget;
import org.mailfathom.platform.core.UntrustedTextCleaner;

/** The calendar parts and files of one mail. They are parsed only when their events are asked for. */
final class MailCalendars {
    /** A result shows the first event twice, so these leave room for the mail's headers and the start of its text. */
    private static final int MAX_CHARACTERS = 12_000;

    private static final int MAX_DETAIL_CHARACTERS = 6_000;
    private static final int MAX_EVENTS = 100;
    private static final int MAX_METHOD_LENGTH = 30;

    private record Source(String text, String declaredMethod) {}

    private final Set<Source> sources = new LinkedHashSet<>();
    private boolean hasBody;

    /**
     * Takes a part, and says whether it may count as the mail's body. That is the first with a sound event. The ids of
     * attachments are their positions, so this answer must never change for a mail.
     */
    boolean add(MimePartInfo part, byte[] bytes) {
        CalendarRepair repaired = addFile(part, bytes);
        boolean first = !hasBody && repaired.hasSoundEvent();
        hasBody |= first;
        return first;
    }

    /** Takes an attachment, which never counts as the body. */
    @CanIgnoreReturnValue
    CalendarRepair addFile(MimePartInfo part, byte[] bytes) {
        var repaired = new CalendarRepair(bytes, part.charset());
        sources.add(new Source(repaired.text(), part.contentType().token("method")));
        return repaired;
    }

    /** Each event once, in the order of the mail, with a series before its changed occurrences. */
    List<List<CalendarEvent>> eventsByUid() {
        Map<String, Map<String, CalendarEvent>> byUid = new LinkedHashMap<>();
        for (Source source : sources) {
            for (CalendarComponent calendar : CalendarComponent.parse(source.text())) {
                String written =
                        calendar.value("METHOD").isEmpty() ? source.declaredMethod() : calendar.value("METHOD");
                String method = UntrustedTextCleaner.line(Ascii.toUpperCase(written), MAX_METHOD_LENGTH);
                var zones = new CalendarZones(calendar);
                for (CalendarComponent component : calendar.components("VEVENT")) {
                    var event = new CalendarEvent(component, method, zones);
                    // Booking systems give the legs of a journey one UID, so a start and a title tell events apart too.
                    String key = event.isOccurrence()
                            ? component.value("RECURRENCE-ID")
                            : String.join("\n", component.value("DTSTART"), component.value("SUMMARY"));
                    byUid.computeIfAbsent(event.uid().isEmpty() ? key : event.uid(), unused -> new LinkedHashMap<>())
                            .merge(
                                    key,
                                    event,
                                    (one, other) -> other.sequence() > one.sequence()
                                                    || (other.sequence() == one.sequence() && other.isCancelled())
                                            ? other
                                            : one);
                }
            }
        }
        return byUid.values().stream().map(events -> current(events.values())).toList();
    }

    /** Leaves out the versions of an event that a higher SEQUENCE replaces. */
    private static List<CalendarEvent> current(Collection<CalendarEvent> events) {
        int newest = events.stream()
                .filter(event -> !event.isOccurrence())
                .mapToInt(CalendarEvent::sequence)
                .max()
                .orElse(0);
        return events.stream()
                .filter(event -> event.isOccurrence() || event.sequence() == newest)
                .sorted(Comparator.comparing(CalendarEvent::isOccurrence))
                .toList();
    }

    List<CalendarInvitation> invitations() {
        if (sources.isEmpty()) {
            return List.of();
        }
        List<List<CalendarEvent>> groups = eventsByUid();
        int count = groups.stream().mapToInt(List::size).sum();
        // The fields of each event come before anybody's description.
        int room = Math.clamp(MAX_CHARACTERS / Math.max(1, count) - 900, 0, MAX_DETAIL_CHARACTERS);
        int firstRoom = Math.max(room, MAX_DETAIL_CHARACTERS / 3);
        var budget = new ResultBudget(MAX_CHARACTERS);
        List<CalendarInvitation> invitations = new ArrayList<>();
        for (List<CalendarEvent> group : groups) {
            for (CalendarEvent event : group) {
                CalendarInvitation invitation = describe(event, group, invitations.isEmpty() ? firstRoom : room, 0);
                if (!invitations.isEmpty() && (invitations.size() == MAX_EVENTS || !budget.trySpend(invitation))) {
                    List<CalendarEvent> first = groups.getFirst();
                    invitations.set(0, describe(first.getFirst(), first, firstRoom, count - invitations.size()));
                    return List.copyOf(invitations);
                }
                if (invitations.isEmpty()) {
                    budget.spend(invitation);
                }
                invitations.add(invitation);
            }
        }
        return List.copyOf(invitations);
    }

    /** {@code group} is all the events with its UID. */
    private static CalendarInvitation describe(
            CalendarEvent event, List<CalendarEvent> group, int room, int omittedEvents) {
        CalendarEvent series = event.isOccurrence() && !group.getFirst().isOccurrence() ? group.getFirst() : null;
        List<String> occurrences = event.isOccurrence() || event.isCancelled()
                ? List.of()
                : CalendarSeries.firstOccurrences(
                        event,
                        group.stream().filter(CalendarEvent::isOccurrence).toList());
        return new InvitationDescriber(event, room).describe(series, occurrences, omittedEvents);
    }
}
