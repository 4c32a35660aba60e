package org.mailfathom.mail.mime;

import com.google.common.base.Ascii;
import com.google.common.base.Strings;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.mailfathom.mail.mime.CalendarComponent.Property;
import org.mailfathom.mail.mime.CalendarInvitation.Response;
import org.mailfathom.platform.core.ResultBudget;
import org.mailfathom.platform.core.UntrustedTextCleaner;

/** Turns one event into the {@link CalendarInvitation} that a reader is shown. */
final class InvitationDescriber {
    private static final int MAX_DESCRIPTION_SOURCE = 100_000;
    private static final int MAX_EXCLUDED_DATES = 50;
    private static final Set<String> ANSWERS = Set.of("accepted", "tentative", "declined", "delegated");
    private static final Pattern MARKUP = Pattern.compile("(?i)<(?:br ?/?|/p|/a|/b|/div|/li|/span)>");

    /** Google and Teams set their part of a description off with such lines. */
    private static final Pattern RULER = Pattern.compile("(?m)^[-:~_=*]{20,}+$\\n?");

    private final CalendarEvent event;
    private final CalendarComponent component;
    private final ResultBudget budget;
    private final List<String> omitted = new ArrayList<>();

    /** {@code room} is how many characters of JSON its lists and its description may take. */
    InvitationDescriber(CalendarEvent event, int room) {
        this.event = event;
        this.component = event.component();
        this.budget = new ResultBudget(room);
    }

    /**
     * Describes the event.
     *
     * @param series the event of which this is an occurrence, if the mail has it
     * @param omittedEvents how many events of the mail are not shown
     */
    CalendarInvitation describe(@Nullable CalendarEvent series, List<String> firstOccurrences, int omittedEvents) {
        CalendarTime start = event.start();
        CalendarTime end = event.end();
        String description = descriptionOf(component);
        String joinUrl = CalendarJoinLink.of(component, description).orElse(null);
        if (series != null && series.component().value("DESCRIPTION").equals(component.value("DESCRIPTION"))) {
            description = "";
        }
        List<String> excluded = fitting(
                "excluded dates",
                event.times("EXDATE").stream().map(CalendarTime::iso).toList(),
                MAX_EXCLUDED_DATES,
                budget.remaining() / 4);
        List<String> attendees = fitting(
                "attendees",
                component.all("ATTENDEE").stream()
                        .map(CalendarEvent::person)
                        .filter(person -> !person.isEmpty())
                        .toList(),
                MimeParserLimits.MAX_ATTENDEES,
                Math.min(
                        budget.remaining(),
                        MimeParserLimits.MAX_TOTAL_ATTENDEES_LENGTH + 3 * MimeParserLimits.MAX_ATTENDEES));
        List<Response> responses =
                fitting("responses", responses(), MimeParserLimits.MAX_ATTENDEES, budget.remaining() / 2);
        String shown = budget.take(description, 0);
        if (shown.length() < description.length()) {
            omitted.add(shown.isEmpty() ? "the description" : "the end of the description");
        }
        if (omittedEvents > 0) {
            omitted.add(omittedEvents + " more events");
        }
        String title = component.text("SUMMARY");
        return new CalendarInvitation(
                field(event.method()),
                status(),
                field(title.isEmpty() && series != null ? series.component().text("SUMMARY") : title),
                when(start, end),
                List.of(),
                isoOf(start),
                isoOf(end),
                start == null ? null : Strings.emptyToNull(start.zoneLabel()),
                field(component.text("LOCATION")),
                joinUrl,
                component.first("ORGANIZER") instanceof Property organizer
                        ? field(CalendarEvent.person(organizer))
                        : null,
                attendees,
                responses,
                field(component.value("RRULE")),
                isoOf(event.time("RECURRENCE-ID")),
                firstOccurrences,
                excluded,
                field(component.text("COMMENT")),
                Strings.emptyToNull(shown),
                field(event.uid()),
                event.sequence() > 0 ? event.sequence() : null,
                omitted.isEmpty() ? null : "Left out for lack of room: " + String.join(", ", omitted) + ".");
    }

    private @Nullable String status() {
        if (event.isCancelled()) {
            return CalendarInvitation.CANCELLED;
        }
        String status = Ascii.toLowerCase(component.value("STATUS"));
        return status.equals("confirmed") || status.equals("tentative") ? status : null;
    }

    private @Nullable String when(@Nullable CalendarTime start, @Nullable CalendarTime end) {
        if (start == null) {
            return event.isCancelled() ? "Cancelled" : null;
        }
        var words = new StringBuilder(
                event.isCancelled()
                        ? "Cancelled: "
                        : switch (event.method()) {
                            case "COUNTER" -> "Proposed: ";
                            case "DECLINECOUNTER" -> "Proposal declined: ";
                            default -> "";
                        });
        words.append(start.inWords(end, event.zones()));
        CalendarTime original = event.time(event.isOccurrence() ? "RECURRENCE-ID" : "X-MS-OLK-ORIGINALSTART");
        if (original != null && !original.instant().equals(start.instant())) {
            words.append(", instead of ").append(original.inWords(null, event.zones()));
        }
        if (event.isOccurrence()) {
            words.append(
                    event.coversLaterOccurrences() ? "; this and all later occurrences" : "; this occurrence only");
        } else if (component.first("RRULE") != null || component.first("RDATE") != null) {
            words.append(event.isCancelled() ? "; the whole series" : "; the first of a series");
        }
        return words.toString();
    }

    private List<Response> responses() {
        List<Response> responses = new ArrayList<>();
        for (Property attendee : component.all("ATTENDEE")) {
            String answer = Ascii.toLowerCase(attendee.parameter("PARTSTAT").strip());
            if (ANSWERS.contains(answer)) {
                String person = CalendarEvent.person(attendee);
                String name = attendee.parameter("CN");
                responses.add(new Response(
                        person,
                        name.equals(person) ? null : field(name),
                        answer,
                        field(Property.of("COMMENT", attendee.parameter("X-RESPONSE-COMMENT"))
                                .text())));
            }
        }
        return responses;
    }

    private <T> List<T> fitting(String what, List<T> items, int most, int room) {
        List<T> taken = List.copyOf(new ResultBudget(room).take(items.subList(0, Math.min(most, items.size()))));
        budget.spend(taken);
        if (taken.size() < items.size()) {
            omitted.add((items.size() - taken.size()) + " " + what);
        }
        return taken;
    }

    /** Google writes HTML into the description, and Outlook may give only its HTML alternative. */
    private static String descriptionOf(CalendarComponent component) {
        String plain = UntrustedTextCleaner.cut(component.text("DESCRIPTION"), MAX_DESCRIPTION_SOURCE);
        String html = MARKUP.matcher(plain).find()
                ? plain.replace("\n", "<br>")
                : plain.isBlank() ? UntrustedTextCleaner.cut(component.text("X-ALT-DESC"), MAX_DESCRIPTION_SOURCE) : "";
        TextParts source = html.isEmpty() ? new TextParts.Plain(plain) : new TextParts.Html(html);
        return RULER.matcher(BodyText.of(source, limitation -> {}).text())
                .replaceAll("")
                .strip();
    }

    private static @Nullable String isoOf(@Nullable CalendarTime time) {
        return time == null ? null : time.iso();
    }

    private static @Nullable String field(String text) {
        return Strings.emptyToNull(UntrustedTextCleaner.line(text, MimeParserLimits.MAX_INVITATION_FIELD_LENGTH));
    }
}
