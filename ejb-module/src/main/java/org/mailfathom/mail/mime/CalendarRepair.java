package org.mailfathom.mail.mime;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Makes well-formed iCalendar text (RFC 5545 §3.1) of what senders write, since ical4j's parser gives up at the first
 * fault. A malformed line then costs only itself. Only events and time zones are kept.
 */
final class CalendarRepair {
    private static final Pattern FOLD = Pattern.compile("(?:\\r{0,2}\\n|\\r)[ \\t]");
    private static final Pattern INDENTED = Pattern.compile("(?im)^[ \\t]++BEGIN:VEVENT");
    private static final Pattern NAME = Pattern.compile("([A-Za-z][\\w.-]{0,99}+)[ \\t]*+(?=[;:])");
    private static final Pattern PARAMETER = Pattern.compile(";([^=;:\"]*+)(?:=((?:\"[^\"]*+\"|[^\";:]++)*+))?");

    /** A zone such as "(UTC+01:00) Berlin", whose colon needs the quotes that are missing. */
    private static final Pattern UNQUOTED_ZONE =
            Pattern.compile("^([\\w-]++;TZID=)([^\";:]{1,20}:\\d\\d[^\";:]*+)(?=:\\d{8})");

    private static final Map<String, String> PARENTS = Map.of(
            "VCALENDAR",
            "",
            "VEVENT",
            "VCALENDAR",
            "VTIMEZONE",
            "VCALENDAR",
            "STANDARD",
            "VTIMEZONE",
            "DAYLIGHT",
            "VTIMEZONE");
    private static final int MAX_DEPTH = 16;

    private record Open(String name, boolean kept) {}

    private final StringBuilder text = new StringBuilder();
    private final Deque<Open> open = new ArrayDeque<>();
    private boolean sound = true;
    private boolean hasSoundEvent;
    private boolean inDescription;

    CalendarRepair(byte[] bytes, String charset) {
        // Some senders fold a line in the middle of a character, so the bytes are unfolded before they are decoded.
        String raw = new String(bytes, ISO_8859_1);
        boolean indented = INDENTED.matcher(raw).find() && !raw.contains("\nBEGIN:VEVENT");
        String source = indented
                ? CharsetDecoding.decode(bytes, charset)
                : unfold(CharsetDecoding.decode(unfold(raw).getBytes(ISO_8859_1), charset));
        sound = !indented;
        Iterator<String> lines = source.replace("\uFEFF", "").lines().iterator();
        while (lines.hasNext()) {
            read(lines.next().strip(), lines);
        }
        closeTo(0);
    }

    String text() {
        return text.toString();
    }

    /** Whether an event begins before any fault in the nesting of components. */
    boolean hasSoundEvent() {
        return hasSoundEvent;
    }

    private static String unfold(String text) {
        return FOLD.matcher(text).replaceAll("");
    }

    private void read(String written, Iterator<String> following) {
        String line = UNQUOTED_ZONE.matcher(written).replaceFirst("$1\"$2\"");
        Matcher name = NAME.matcher(line);
        boolean named = name.lookingAt();
        String property = named ? Ascii.toUpperCase(line.substring(0, name.end(1))) : "";
        boolean structural = property.equals("BEGIN") || property.equals("END");
        if (inDescription && !(named && (structural || property.startsWith("X-") || line.startsWith(property)))) {
            // The sender has left the line breaks of a description unescaped.
            text.setLength(text.length() - 2);
            text.append("\\n").append(withoutControls(line)).append("\r\n");
            return;
        }
        inDescription = false;
        if (!named) {
            return;
        }
        var parameters = new StringBuilder();
        int at = name.end();
        Matcher parameter = PARAMETER.matcher(line);
        while (parameter.region(at, line.length()).lookingAt()) {
            appendParameter(parameters, parameter);
            at = parameter.end();
        }
        if (!line.startsWith(":", at)) {
            return;
        }
        var value = new StringBuilder(line.substring(at + 1));
        if (parameters.indexOf(";ENCODING=\"QUOTED-PRINTABLE\"") >= 0) {
            while (!value.isEmpty() && value.charAt(value.length() - 1) == '=' && following.hasNext()) {
                value.deleteCharAt(value.length() - 1).append(following.next());
            }
        }
        if (structural && value.toString().isBlank()) {
            return;
        }
        if (property.equals("BEGIN")) {
            begin(Ascii.toUpperCase(value.toString().strip()));
        } else if (property.equals("END")) {
            end(Ascii.toUpperCase(value.toString().strip()));
        } else if (!open.isEmpty() && open.getLast().kept()) {
            text.append(withoutControls(property + parameters + ":" + value)).append("\r\n");
            inDescription = line.startsWith("DESCRIPTION");
        }
    }

    /** Quotes each value whole, and doubles its backslashes, which the parser's tokenizer takes for escapes. */
    private static void appendParameter(StringBuilder parameters, Matcher parameter) {
        String name = Ascii.toUpperCase(requireNonNull(parameter.group(1)).strip());
        String value = parameter.group(2);
        // vCalendar 1.0 may name an encoding alone.
        if (Ascii.equalsIgnoreCase(value == null ? name : value, "QUOTED-PRINTABLE")) {
            parameters.append(";ENCODING=\"QUOTED-PRINTABLE\"");
        } else if (value != null && NAME.matcher(name + ":").lookingAt()) {
            parameters
                    .append(';')
                    .append(name)
                    .append("=\"")
                    .append(value.replace("\"", "").replace("\\", "\\\\"))
                    .append('"');
        }
    }

    private void begin(String name) {
        String parent = PARENTS.get(name);
        if (parent != null && !parent.equals(innermost())) {
            sound &= parent.isEmpty();
            closeTo(depthOf(parent));
            if (open.isEmpty() && !parent.isEmpty()) {
                begin("VCALENDAR");
            }
        }
        hasSoundEvent |= sound && name.equals("VEVENT");
        if (open.size() < MAX_DEPTH && (parent != null || !open.isEmpty())) {
            boolean kept = innermost().equals(parent);
            open.addLast(new Open(name, kept));
            if (kept) {
                text.append("BEGIN:").append(name).append("\r\n");
            }
        }
    }

    private void end(String name) {
        sound &= name.equals(innermost());
        if (depthOf(name) > 0) {
            closeTo(depthOf(name) - 1);
        }
    }

    private String innermost() {
        return open.isEmpty() ? "" : open.getLast().name();
    }

    /** Counts from 1, and gives 0 for a component that is not open. */
    private int depthOf(String name) {
        return open.stream().map(Open::name).toList().lastIndexOf(name) + 1;
    }

    private void closeTo(int depth) {
        while (open.size() > depth) {
            Open closed = open.removeLast();
            if (closed.kept()) {
                text.append("END:").append(closed.name()).append("\r\n");
            }
        }
    }

    private static String withoutControls(String line) {
        return CharMatcher.inRange('\0', '\u001F').replaceFrom(line, ' ');
    }
}
