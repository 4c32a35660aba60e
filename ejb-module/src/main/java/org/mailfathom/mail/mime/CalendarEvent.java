package org.mailfathom.mail.mime;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import com.google.common.primitives.Ints;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Period;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.mailfathom.mail.mime.CalendarComponent.Property;
import org.mailfathom.platform.core.UntrustedTextCleaner;

/** One VEVENT, with the method and the time zones of its calendar. */
final class CalendarEvent {
    private static final Pattern DURATION = Pattern.compile("\\+?P((?:\\d{1,4}W)?(?:\\d{1,5}D)?)(T[0-9HMS]{2,20})?");
    private static final Pattern MAILTO_QUERY = Pattern.compile("\\?\\w++=.*");
    private static final int MAX_DATES = 1_000;

    private final CalendarComponent component;
    private final String method;
    private final CalendarZones zones;
    private final boolean allDay;

    CalendarEvent(CalendarComponent component, String method, CalendarZones zones) {
        this.component = component;
        this.method = method;
        this.zones = zones;
        this.allDay = component.value("X-MICROSOFT-CDO-ALLDAYEVENT").equalsIgnoreCase("TRUE");
    }

    CalendarComponent component() {
        return component;
    }

    /** Empty if the calendar names none. */
    String method() {
        return method;
    }

    CalendarZones zones() {
        return zones;
    }

    String uid() {
        return component.value("UID");
    }

    int sequence() {
        return requireNonNullElse(Ints.tryParse(component.value("SEQUENCE")), 0);
    }

    boolean isOccurrence() {
        return component.first("RECURRENCE-ID") != null;
    }

    boolean coversLaterOccurrences() {
        return component.first("RECURRENCE-ID") instanceof Property id
                && id.parameter("RANGE").equalsIgnoreCase("THISANDFUTURE");
    }

    /** Some senders write the American spelling, which the standard does not have. */
    boolean isCancelled() {
        return method.equals("CANCEL") || component.value("STATUS").matches("(?i)CANCELL?ED");
    }

    @Nullable
    CalendarTime time(String property) {
        return component.first(property) instanceof Property found ? timeOf(found, found.value()) : null;
    }

    /** A cancellation of one occurrence may give only the time that identifies it. */
    @Nullable
    CalendarTime start() {
        return time("DTSTART") instanceof CalendarTime start ? start : time("RECURRENCE-ID");
    }

    @Nullable
    CalendarTime end() {
        CalendarTime end = time("DTEND");
        Matcher parts = DURATION.matcher(component.value("DURATION"));
        if (end != null || !parts.matches() || !(start() instanceof CalendarTime start)) {
            return end;
        }
        try {
            return start.plus(
                    Period.parse("P" + requireNonNullElse(Strings.emptyToNull(parts.group(1)), "0D")),
                    Duration.parse("P" + requireNonNullElse(parts.group(2), "T0S")),
                    zones);
        } catch (DateTimeException | ArithmeticException e) {
            return null;
        }
    }

    /** The times of EXDATE or RDATE, which may be repeated and may each hold a list. */
    List<CalendarTime> times(String property) {
        return component.all(property).stream()
                .flatMap(list -> Splitter.on(',')
                        .splitToStream(list.value())
                        .limit(MAX_DATES)
                        .flatMap(value -> Stream.ofNullable(timeOf(list, value))))
                .limit(MAX_DATES)
                .toList();
    }

    /** The address of an organizer or an attendee, or the name of one who has none, such as a room. */
    static String person(Property property) {
        String value = property.value();
        int scheme = Ascii.toLowerCase(value).indexOf("mailto:");
        String address = scheme < 0
                ? value
                : EncodedWordDecoder.percentDecode(MAILTO_QUERY
                        .matcher(value.substring(scheme + "mailto:".length()))
                        .replaceFirst(""));
        // Apple writes a path or a URN, and the address in a parameter.
        String known = property.parameter(property.parameter("EMAIL").isEmpty() ? "CN" : "EMAIL");
        return UntrustedTextCleaner.line(
                known.isEmpty() || address.contains("@") ? address : known,
                MimeParserLimits.MAX_INVITATION_FIELD_LENGTH);
    }

    private @Nullable CalendarTime timeOf(Property property, String value) {
        CalendarTime time = CalendarTime.parse(value, property.parameter("TZID"), zones);
        return allDay && time != null ? time.asDate() : time;
    }
}
