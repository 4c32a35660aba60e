package org.mailfathom.mail.mime;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import net.fortuna.ical4j.data.CalendarParserImpl;
import net.fortuna.ical4j.data.ContentHandler;
import net.fortuna.ical4j.data.ParserException;
import net.fortuna.ical4j.model.ParameterCodec;
import org.apache.commons.codec.DecoderException;
import org.apache.james.mime4j.codec.QuotedPrintableInputStream;
import org.jspecify.annotations.Nullable;

/**
 * A component of an iCalendar object (RFC 5545 §3.6), as ical4j's parser reports it. ical4j's own model is not built,
 * since it logs invalid values, and its registry can fetch time zones and shares one mail's zones with the whole JVM.
 */
record CalendarComponent(String name, List<Property> properties, List<CalendarComponent> children) {
    /** One content line. Its value and its parameters keep their escapes. */
    record Property(String name, Map<String, String> parameters, String value) {
        static Property of(String name, String value) {
            return new Property(name, Map.of(), value);
        }

        /** Empty when there is no such parameter. */
        String parameter(String name) {
            String written = parameters.getOrDefault(name, "");
            try {
                return ParameterCodec.INSTANCE.decode(written);
            } catch (DecoderException e) {
                return written;
            }
        }

        /** The value as text (RFC 5545 §3.3.11). Phones and older programs encode it as in vCalendar 1.0. */
        String text() {
            String text = value;
            if (parameter("ENCODING").equals("QUOTED-PRINTABLE")) {
                try (var bytes = new QuotedPrintableInputStream(new ByteArrayInputStream(value.getBytes(UTF_8)))) {
                    text = CharsetDecoding.decode(bytes.readAllBytes(), parameter("CHARSET"));
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            }
            // ical4j's codec reads the path C:\\new as if it held a line break.
            return ESCAPE.matcher(text).replaceAll(escape -> "n".equalsIgnoreCase(escape.group(1)) ? "\n" : "$1");
        }
    }

    private static final Pattern ESCAPE = Pattern.compile("\\\\([\\\\;,:\"nN])");

    /** The calendars of a text that {@link CalendarRepair} has made well-formed. */
    static List<CalendarComponent> parse(String text) {
        var collector = new Collector();
        try {
            new CalendarParserImpl().parse(new StringReader(text), collector);
            return collector.root.children();
        } catch (IOException | ParserException e) {
            return collector.root.children();
        }
    }

    @Nullable
    Property first(String property) {
        return properties.stream()
                .filter(p -> p.name().equals(property))
                .findFirst()
                .orElse(null);
    }

    /** Empty when there is no such property. */
    String value(String property) {
        return first(property) instanceof Property first ? first.value() : "";
    }

    /** Empty when there is no such property. */
    String text(String property) {
        return first(property) instanceof Property first ? first.text() : "";
    }

    List<Property> all(String property) {
        return properties.stream().filter(p -> p.name().equals(property)).toList();
    }

    List<CalendarComponent> components(String component) {
        return children.stream().filter(c -> c.name().equals(component)).toList();
    }

    private static final class Collector implements ContentHandler {
        private final CalendarComponent root = new CalendarComponent("", List.of(), new ArrayList<>());
        private final Deque<CalendarComponent> open = new ArrayDeque<>(List.of(root));
        private final Map<String, String> parameters = new HashMap<>();
        private String value = "";

        @Override
        public void startCalendar() {
            startComponent("VCALENDAR");
        }

        @Override
        public void endCalendar() {
            open.removeLast();
        }

        @Override
        public void startComponent(String name) {
            var component = new CalendarComponent(name, new ArrayList<>(), new ArrayList<>());
            open.getLast().children().add(component);
            open.addLast(component);
        }

        @Override
        public void endComponent(String name) {
            open.removeLast();
        }

        @Override
        public void startProperty(String name) {
            parameters.clear();
        }

        @Override
        public void parameter(String name, String quoted) {
            parameters.putIfAbsent(name, CharMatcher.is('"').trimFrom(quoted));
        }

        @Override
        public void propertyValue(String text) {
            value = text.strip();
        }

        @Override
        public void endProperty(String name) {
            open.getLast().properties().add(new Property(name, Map.copyOf(parameters), value));
        }
    }
}
