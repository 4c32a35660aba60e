package org.mailfathom.search;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalAccessor;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.mailfathom.kernel.Days;
import org.mailfathom.kernel.Refusal;
import org.mailfathom.kernel.Texts;

/** Reads the times, ages and sizes of queries and filters. What could mean two things is refused, not guessed. */
final class Quantities {
    private static final Pattern AGE = Pattern.compile("(?i)(\\d{1,5})([hdwmy])");
    private static final Pattern SIZE = Pattern.compile("(?i)(\\d{1,12}(?:\\.\\d{1,3})?)([kmg]?)b?");

    private Quantities() {}

    /** A day, or a time with no offset, is in the server's zone. */
    static Instant time(String name, String text, ZoneId zone) {
        if (text.matches("\\d{9,11}")) {
            return Instant.ofEpochSecond(Long.parseLong(text));
        }
        return Days.parse(text)
                .map(day -> day.atStartOfDay(zone).toInstant())
                .or(() -> timestamp(text, zone))
                .orElseThrow(() -> Refusal.invalidArgument(
                        name + " takes a date with the year first, such as 2024-01-31, or an ISO 8601 time."));
    }

    private static Optional<Instant> timestamp(String text, ZoneId zone) {
        try {
            TemporalAccessor parsed = DateTimeFormatter.ISO_DATE_TIME.parseBest(
                    text.replace(' ', 'T'), ZonedDateTime::from, LocalDateTime::from);
            ZonedDateTime time =
                    parsed instanceof LocalDateTime local ? local.atZone(zone) : ZonedDateTime.from(parsed);
            return Math.abs(time.getYear()) <= 9999 ? Optional.of(time.toInstant()) : Optional.empty();
        } catch (DateTimeException notATime) {
            return Optional.empty();
        }
    }

    static Instant ago(String name, String text, ZonedDateTime now) {
        Matcher age = AGE.matcher(text);
        if (!age.matches()) {
            throw Refusal.invalidArgument(name + " takes a number and h, d, w, m or y, such as 7d.");
        }
        ChronoUnit unit = switch (Texts.caseless(age.group(2))) {
            case "h" -> ChronoUnit.HOURS;
            case "d" -> ChronoUnit.DAYS;
            case "w" -> ChronoUnit.WEEKS;
            case "m" -> ChronoUnit.MONTHS;
            default -> ChronoUnit.YEARS;
        };
        return now.minus(Long.parseLong(age.group(1)), unit).toInstant();
    }

    static long bytes(String name, String text) {
        Matcher size = SIZE.matcher(text);
        if (!size.matches()) {
            throw Refusal.invalidArgument(name + " takes bytes, or a number and K, M or G, such as 5M.");
        }
        int power = size.group(2).isEmpty() ? 0 : "kmg".indexOf(Texts.caseless(size.group(2))) + 1;
        return (long) Math.min(Double.parseDouble(size.group(1)) * Math.pow(1024, power), 1e18);
    }
}
