package org.mailfathom.mail.mime;

import static java.util.Objects.requireNonNullElse;

import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.Period;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.mailfathom.platform.core.UntrustedTextCleaner;

/**
 * A date or a time of a calendar (RFC 5545 §3.3.4, §3.3.5).
 *
 * @param zoneName empty for a floating time and for a date
 * @param zone null where no zone is named, or the name is unknown
 */
record CalendarTime(
        LocalDateTime local,
        boolean allDay,
        String zoneName,
        @Nullable ZoneId zone) {
    /** Some senders write dashes and colons, or leave out the seconds. */
    private static final Pattern TIME = Pattern.compile(
            "(?i)(\\d{4})-?(\\d\\d)-?(\\d\\d)(?:[T ](\\d\\d):?(\\d\\d):?(\\d\\d)?(?:\\.\\d++)?)?(Z|[+-]\\d\\d:?\\d\\d)?+(?:/.*)?");

    private static final DateTimeFormatter DAY = DateTimeFormatter.ofPattern("EEEE d MMMM uuuu", Locale.UK);
    private static final DateTimeFormatter CLOCK = DateTimeFormatter.ofPattern("HH:mm", Locale.UK);

    /** Null for what is no time. Of a period, it gives the start. */
    static @Nullable CalendarTime parse(String value, String zoneName, CalendarZones zones) {
        Matcher parts = TIME.matcher(value.strip());
        LocalDateTime local = parts.matches() ? localOf(parts) : null;
        if (local == null) {
            return null;
        }
        if (parts.group(4) == null) {
            return new CalendarTime(local, true, "", null);
        }
        String name = parts.group(7) instanceof String offset ? "UTC" + offset.replaceFirst("[Zz]", "") : zoneName;
        return new CalendarTime(local, false, name, zones.find(name, local));
    }

    /** The time as it is written, whatever its zone. */
    static @Nullable LocalDateTime parseLocal(String value) {
        Matcher parts = TIME.matcher(value.strip());
        return parts.matches() ? localOf(parts) : null;
    }

    private static @Nullable LocalDateTime localOf(Matcher parts) {
        int[] numbers = IntStream.rangeClosed(1, 6)
                .map(group -> parts.group(group) instanceof String digits ? Integer.parseInt(digits) : 0)
                .toArray();
        try {
            return LocalDateTime.of(
                    numbers[0], numbers[1], numbers[2], numbers[3], numbers[4], Math.min(numbers[5], 59));
        } catch (DateTimeException e) {
            return null;
        }
    }

    /** Another time on the same wall clock. */
    CalendarTime at(LocalDateTime other, CalendarZones zones) {
        return new CalendarTime(other, allDay, zoneName, zones.find(zoneName, other));
    }

    /** Outlook writes a whole day as its midnight, at times in UTC, where that is up to 13 hours before the day. */
    CalendarTime asDate() {
        return new CalendarTime(local.plusHours(13).toLocalDate().atStartOfDay(), true, "", null);
    }

    /** Days go by the wall clock, and hours are exact (RFC 5545 §3.3.6). */
    CalendarTime plus(Period days, Duration exact, CalendarZones zones) {
        CalendarTime day = at(local.plus(days), zones);
        return day.zone == null
                ? new CalendarTime(day.local.plus(exact), allDay, zoneName, null)
                : new CalendarTime(
                        LocalDateTime.ofInstant(day.instant().plus(exact), day.zone), false, zoneName, day.zone);
    }

    /** Orders times. One with no zone counts as UTC. */
    Instant instant() {
        return local.atZone(requireNonNullElse(zone, ZoneOffset.UTC)).toInstant();
    }

    /** What the other's wall clock shows at this time. */
    LocalDateTime onClockOf(CalendarTime other, CalendarZones zones) {
        return zone != null
                        && !zoneName.equals(other.zoneName)
                        && zones.find(other.zoneName, local) instanceof ZoneId theirs
                ? LocalDateTime.ofInstant(instant(), theirs)
                : local;
    }

    /** ISO 8601: an instant in UTC, a date, or a local time where no zone is known. */
    String iso() {
        if (allDay) {
            return local.toLocalDate().toString();
        }
        return zone == null
                ? DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(local)
                : instant().toString();
    }

    /** The IANA name where there is one, and else the sender's. Empty for a floating time and for a date. */
    String zoneLabel() {
        return zone == null || zone instanceof ZoneOffset ? UntrustedTextCleaner.line(zoneName, 80) : zone.getId();
    }

    /** Such as "Tuesday 17 March 2026, 14:00 to 14:30 (Europe/Berlin)". */
    String inWords(@Nullable CalendarTime end, CalendarZones zones) {
        String day = DAY.format(local);
        if (allDay) {
            return end != null && end.local.isAfter(local.plusDays(1))
                    ? day + " to " + DAY.format(end.local.minusSeconds(1)) + ", all day"
                    : day + ", all day";
        }
        String until = "";
        LocalDateTime last = end == null ? local : end.onClockOf(this, zones);
        if (last.isAfter(local)) {
            until = " to " + (last.toLocalDate().equals(local.toLocalDate()) ? "" : DAY.format(last) + ", ")
                    + CLOCK.format(last);
        }
        String where = zoneName.isEmpty() ? "local time" : (zone == null ? "unknown time zone " : "") + zoneLabel();
        return day + ", " + CLOCK.format(local) + until + " (" + where + ")";
    }
}
