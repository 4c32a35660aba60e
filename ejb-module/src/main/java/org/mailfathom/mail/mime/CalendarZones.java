package org.mailfathom.mail.mime;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toMap;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.ibm.icu.util.TimeZone;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.Temporal;
import java.time.temporal.TemporalAdjusters;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.fortuna.ical4j.model.Recur;
import net.fortuna.ical4j.model.WeekDay;
import org.jspecify.annotations.Nullable;
import org.mailfathom.platform.core.Texts;

/** Resolves the TZIDs of one calendar, using the JDK, ICU and the calendar's own VTIMEZONE components. */
final class CalendarZones {
    private static final Map<String, String> IANA_NAMES =
            ZoneId.getAvailableZoneIds().stream().collect(toMap(Ascii::toLowerCase, name -> name, (one, other) -> one));
    private static final Pattern OFFSET = Pattern.compile("(?i)(?:UTC|GMT) ?([+-])(\\d\\d?)[:.]?(\\d\\d)?");

    /** A zone's whole history has about 250 changes. */
    private static final int MAX_ONSETS = 500;

    private static final int MAX_PLACES = 8;

    /** The offset that holds from a time on, and again each year if there is a rule (RFC 5545 §3.6.5). */
    private record Onset(
            LocalDateTime time, ZoneOffset offset, @Nullable Recur<Temporal> rule) {}

    private final Map<String, CalendarComponent> definitions = new HashMap<>();
    private final Map<String, Function<LocalDateTime, Optional<ZoneId>>> resolved = new HashMap<>();

    CalendarZones(CalendarComponent calendar) {
        calendar.components("VTIMEZONE").forEach(zone -> definitions.putIfAbsent(keyOf(zone.value("TZID")), zone));
    }

    /** The zone in force at that time; null when the name is neither known nor defined. */
    @Nullable
    ZoneId find(String name, LocalDateTime time) {
        if (name.isEmpty() || name.length() > MimeParserLimits.MAX_INVITATION_FIELD_LENGTH) {
            return null;
        }
        return resolved.computeIfAbsent(name.strip(), this::resolve).apply(time).orElse(null);
    }

    Optional<CalendarComponent> definitionOf(String name) {
        return Optional.ofNullable(definitions.get(keyOf(name)));
    }

    private static String keyOf(String name) {
        return Texts.caseless(CharMatcher.anyOf("\\\"").removeFrom(name).strip());
    }

    /** A known name goes first, since a client's own rules are often those of one year only. */
    private Function<LocalDateTime, Optional<ZoneId>> resolve(String name) {
        // An abbreviation such as EST or CET is loosely used, so the sender's own rules go before it.
        Optional<ZoneId> known = name.length() > 3 || name.equals("UTC") ? named(name) : Optional.empty();
        if (known.isPresent()) {
            return time -> known;
        }
        List<Onset> onsets = definitionOf(name).map(CalendarZones::onsetsOf).orElse(List.of());
        Optional<ZoneId> implied = named(name).or(() -> inPath(name)).or(() -> inDisplayName(name));
        return time -> offsetAt(time, onsets).or(() -> implied);
    }

    /** By its IANA name, or by the name that Windows gives it. */
    private static Optional<ZoneId> named(String name) {
        return iana(name)
                .or(() -> Optional.ofNullable(TimeZone.getIDForWindowsID(name, null))
                        .flatMap(CalendarZones::iana));
    }

    private static Optional<ZoneId> iana(String name) {
        return Optional.ofNullable(IANA_NAMES.get(Ascii.toLowerCase(name))).map(ZoneId::of);
    }

    /** Thunderbird, Evolution and Exchange put a path before the name. */
    private static Optional<ZoneId> inPath(String name) {
        return IntStream.range(0, name.length())
                .filter(at -> name.charAt(at) == '/')
                .mapToObj(slash -> iana(name.substring(slash + 1)))
                .flatMap(Optional::stream)
                .findFirst();
    }

    /**
     * Reads "GMT+2", "(UTC-05:00) Eastern Time (US &amp; Canada)" and "(UTC+01:00) Amsterdam, Berlin". The offset before a
     * place is that of its winter, so it is not taken alone.
     */
    private static Optional<ZoneId> inDisplayName(String name) {
        Matcher offset = OFFSET.matcher(name);
        if (offset.matches()) {
            int minutes =
                    Integer.parseInt(offset.group(2)) * 60 + Integer.parseInt(requireNonNullElse(offset.group(3), "0"));
            return minutes > 18 * 60
                    ? Optional.empty()
                    : Optional.of(ZoneOffset.ofTotalSeconds(minutes * ("-".equals(offset.group(1)) ? -60 : 60)));
        }
        return Splitter.on(CharMatcher.anyOf("(),:/"))
                .trimResults()
                .omitEmptyStrings()
                .splitToStream(name.replace("\\", ""))
                .filter(place -> place.length() > 3)
                .limit(MAX_PLACES)
                .flatMap(place -> Stream.concat(
                        named(place.replaceFirst("( Standard| Daylight)? Time$", "") + " Standard Time").stream(),
                        Stream.of("Europe/", "America/", "Asia/", "Australia/", "Africa/", "Pacific/")
                                .flatMap(region -> iana(region + place.replace(' ', '_')).stream())))
                .findFirst();
    }

    /** Empty if any is invalid, since the others would then give a wrong time. */
    private static List<Onset> onsetsOf(CalendarComponent zone) {
        List<Onset> onsets = new ArrayList<>();
        try {
            for (CalendarComponent observance : zone.children()) {
                ZoneOffset offset = ZoneOffset.of(observance.value("TZOFFSETTO"));
                String rule = observance.value("RRULE");
                onsets.add(new Onset(
                        timeOf(observance.value("DTSTART")), offset, rule.isEmpty() ? null : new Recur<>(rule, true)));
                for (CalendarComponent.Property dates : observance.all("RDATE")) {
                    HeaderSyntax.split(dates.value(), ',')
                            .forEach(date -> onsets.add(new Onset(timeOf(date), offset, null)));
                }
                if (onsets.size() > MAX_ONSETS || rule.length() > MimeParserLimits.MAX_INVITATION_FIELD_LENGTH) {
                    return List.of();
                }
            }
            return List.copyOf(onsets);
        } catch (RuntimeException e) {
            return List.of();
        }
    }

    private static LocalDateTime timeOf(String value) {
        return Optional.ofNullable(CalendarTime.parseLocal(value)).orElseThrow();
    }

    /** The offset of the observance that began last. */
    private static Optional<ZoneId> offsetAt(LocalDateTime time, List<Onset> onsets) {
        ZoneId offset = null;
        LocalDateTime latest = LocalDateTime.MIN;
        try {
            for (Onset onset : onsets) {
                for (LocalDateTime start : startsOf(onset, time.getYear())) {
                    if (!start.isAfter(time) && start.isAfter(latest)) {
                        latest = start;
                        offset = onset.offset();
                    }
                }
            }
            return Optional.ofNullable(offset);
        } catch (RuntimeException e) {
            return Optional.empty();
        }
    }

    /** Computes two years directly. Expanding the rule from Outlook's start in 1601 would take far longer. */
    private static List<LocalDateTime> startsOf(Onset onset, int year) {
        LocalDateTime first = onset.time();
        var starts = new ArrayList<>(List.of(first));
        if (onset.rule() instanceof Recur<Temporal> rule) {
            LocalDate until = rule.getUntil() == null ? LocalDate.MAX : LocalDate.from(rule.getUntil());
            int last = Math.min(year, until.getYear());
            for (int y = Math.max(first.getYear(), last - 1); y <= last; y++) {
                LocalDate day = dayIn(y, rule, first.toLocalDate());
                if (!day.minusDays(1).isAfter(until)) {
                    starts.add(day.atTime(first.toLocalTime()));
                }
            }
        }
        return starts;
    }

    private static LocalDate dayIn(int year, Recur<Temporal> rule, LocalDate first) {
        int month = rule.getMonthList().isEmpty()
                ? first.getMonthValue()
                : rule.getMonthList().getFirst().getMonthOfYear();
        int earliest = rule.getMonthDayList().stream()
                .min(Integer::compare)
                .orElse(rule.getDayList().isEmpty() ? first.getDayOfMonth() : 1);
        LocalDate day = LocalDate.of(year, month, earliest);
        if (rule.getDayList().isEmpty()) {
            return day;
        }
        WeekDay weekDay = rule.getDayList().getFirst();
        int ordinal = rule.getSetPosList().isEmpty()
                ? weekDay.getOffset()
                : rule.getSetPosList().getFirst();
        return day.with(
                ordinal == 0
                        ? TemporalAdjusters.nextOrSame(WeekDay.getDayOfWeek(weekDay))
                        : TemporalAdjusters.dayOfWeekInMonth(ordinal, WeekDay.getDayOfWeek(weekDay)));
    }
}
