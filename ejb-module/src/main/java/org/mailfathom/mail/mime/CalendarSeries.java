package org.mailfathom.mail.mime;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.collect.Comparators;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import net.fortuna.ical4j.model.Recur;

/** Works out when a series takes place. ical4j expands the rule on the wall clock, so a meeting keeps its hour across a change to summer time. */
final class CalendarSeries {
    private static final int SHOWN = 10;
    private static final int MAX_EXPANDED = 500;
    private static final int MAX_YEARS = 12;
    private static final Pattern UNTIL = Pattern.compile("UNTIL=([^;]*+);?");

    /** Rules that repeat within a day can yield millions of times, and are not expanded. */
    private static final Pattern WITHIN_A_DAY =
            Pattern.compile("HOURLY|MINUTELY|SECONDLY|BY(?:HOUR|MINUTE|SECOND)=\\d*+,");

    private CalendarSeries() {}

    /**
     * The first starts of a series. Empty for a single event, and for a rule that is invalid or not expanded.
     *
     * @param changes the occurrences that the mail moves or cancels
     */
    static List<String> firstOccurrences(CalendarEvent series, List<CalendarEvent> changes) {
        String rule = Ascii.toUpperCase(series.component().value("RRULE"));
        List<CalendarTime> added = series.times("RDATE");
        if (!(series.start() instanceof CalendarTime start) || (rule.isEmpty() && added.isEmpty())) {
            return List.of();
        }
        CalendarZones zones = series.zones();
        List<CalendarTime> removed = new ArrayList<>(series.times("EXDATE"));
        List<CalendarTime> moved = new ArrayList<>();
        LocalDateTime knownUntil = LocalDateTime.MAX;
        for (CalendarEvent change : changes) {
            if (change.time("RECURRENCE-ID") instanceof CalendarTime original) {
                removed.add(original);
                if (change.coversLaterOccurrences()) {
                    knownUntil = Comparators.min(knownUntil, original.onClockOf(start, zones));
                }
            }
            if (!change.isCancelled() && change.start() instanceof CalendarTime time) {
                moved.add(time);
            }
        }
        // A date, or any time in a series of whole days, stands for its whole day.
        Set<Temporal> gone = removed.stream()
                .<Temporal>map(time ->
                        time.allDay() || start.allDay() ? time.local().toLocalDate() : time.onClockOf(start, zones))
                .collect(toSet());
        List<LocalDateTime> regular = rule.isEmpty()
                ? List.of(start.local())
                : expand(rule, start, zones, Math.min(SHOWN + gone.size(), MAX_EXPANDED));
        if (regular.isEmpty()) {
            return List.of();
        }
        LocalDateTime end = knownUntil;
        Stream<CalendarTime> kept = Stream.concat(
                        regular.stream(), added.stream().map(time -> time.onClockOf(start, zones)))
                .filter(time -> time.isBefore(end) && !gone.contains(time) && !gone.contains(time.toLocalDate()))
                .map(time -> start.at(time, zones));
        return Stream.concat(kept, moved.stream())
                .sorted(Comparator.comparing(CalendarTime::instant))
                .map(CalendarTime::iso)
                .distinct()
                .limit(SHOWN)
                .toList();
    }

    private static List<LocalDateTime> expand(String rule, CalendarTime start, CalendarZones zones, int count) {
        if (rule.length() > MimeParserLimits.MAX_INVITATION_FIELD_LENGTH
                || WITHIN_A_DAY.matcher(rule).find()) {
            return List.of();
        }
        LocalDateTime first = start.local();
        LocalDateTime last = first.plusYears(MAX_YEARS);
        // UNTIL is in UTC, and so is put on the wall clock here.
        Matcher until = UNTIL.matcher(rule);
        if (until.find()
                && CalendarTime.parse(requireNonNull(until.group(1)), "", zones) instanceof CalendarTime time) {
            last = Comparators.min(
                    last, time.allDay() ? time.local().with(LocalTime.MAX) : time.onClockOf(start, zones));
        }
        try {
            var recur = new Recur<LocalDateTime>(CharMatcher.whitespace().removeFrom(until.replaceAll("")), true);
            // The start counts as the first occurrence, even where the rule does not yield it (RFC 5545 §3.3.10).
            return Stream.concat(Stream.of(first), recur.getDates(first, first, last, count).stream())
                    .distinct()
                    .limit(recur.getCount() > 0 ? recur.getCount() : count + 1)
                    .toList();
        } catch (RuntimeException e) {
            return List.of();
        }
    }
}
