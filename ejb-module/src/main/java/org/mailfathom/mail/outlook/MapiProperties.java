package org.mailfathom.mail.outlook;

import static java.nio.charset.StandardCharsets.UTF_16LE;

import com.google.common.base.CharMatcher;
import com.google.common.collect.Range;
import java.io.IOException;
import java.io.UnsupportedEncodingException;
import java.nio.charset.Charset;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.apache.poi.util.CodePageUtil;
import org.apache.poi.util.LittleEndian;
import org.apache.poi.util.LocaleUtil;

/**
 * Reads an object's properties as text, numbers and times. What it lacks is empty or 0.
 *
 * @param charset of the strings that are not Unicode
 */
record MapiProperties(MapiObject object, Charset charset) {
    static final int MAX_VALUE_BYTES = 16 << 20;
    static final int DISPLAY_NAME = 0x3001;
    static final Charset WESTERN = Charset.forName("windows-1252");

    private static final int INTERNET_CODE_PAGE = 0x3FDE;
    private static final int LOCALE = 0x3FF1;
    private static final int MESSAGE_CODE_PAGE = 0x3FFD;

    /** Outlook writes the year 4501 for "no date". */
    private static final Range<Instant> REAL_TIMES = Range.open(Instant.EPOCH, Instant.parse("4500-01-01T00:00:00Z"));

    private static final Instant FILETIME_EPOCH = Instant.parse("1601-01-01T00:00:00Z");

    /** Finds the charset of a message, which holds for its recipients and attachments too. */
    static MapiProperties ofMessage(MapiObject message, Charset otherwise) throws IOException {
        var properties = new MapiProperties(message, otherwise);
        int locale = (int) properties.number(LOCALE);
        return new MapiProperties(
                message,
                charsetOf((int) properties.number(MESSAGE_CODE_PAGE))
                        .or(() -> charsetOf(LocaleUtil.getDefaultCodePageFromLCID(locale)))
                        .orElse(properties
                                .internetCharset()
                                .map(MapiProperties::asWindowsStoresIt)
                                .orElse(otherwise)));
    }

    MapiProperties of(MapiObject part) {
        return new MapiProperties(part, charset);
    }

    /** The charset in which the mail travelled, and in which its HTML is stored. */
    Optional<Charset> internetCharset() throws IOException {
        return charsetOf((int) number(INTERNET_CODE_PAGE));
    }

    String text(int id) throws IOException {
        return object.value(id).orElse(null) instanceof MapiObject.Value value ? textOf(value) : "";
    }

    List<String> texts(int id) throws IOException {
        List<String> texts = new ArrayList<>();
        for (MapiObject.Value value : object.values(id)) {
            texts.add(textOf(value));
        }
        return texts;
    }

    /** The first of these that has text, as one line. */
    String line(int... ids) throws IOException {
        for (int id : ids) {
            String line =
                    CharMatcher.javaIsoControl().replaceFrom(text(id), ' ').strip();
            if (!line.isEmpty()) {
                return line;
            }
        }
        return "";
    }

    byte[] bytes(int id) throws IOException {
        return object.value(id).orElse(null) instanceof MapiObject.Value value ? bytesOf(value) : new byte[0];
    }

    long number(int id) throws IOException {
        return LittleEndian.getLong(Arrays.copyOf(bytes(id), Long.BYTES));
    }

    /** The first of these that is set, in whole seconds. */
    Optional<Instant> time(int... ids) throws IOException {
        for (int id : ids) {
            Instant time = FILETIME_EPOCH.plusSeconds(number(id) / 10_000_000);
            if (REAL_TIMES.contains(time)) {
                return Optional.of(time);
            }
        }
        return Optional.empty();
    }

    private String textOf(MapiObject.Value value) throws IOException {
        return CharMatcher.is('\0')
                .trimTrailingFrom(
                        new String(bytesOf(value), value.type() == MapiObject.Value.UNICODE ? UTF_16LE : charset));
    }

    private static byte[] bytesOf(MapiObject.Value value) throws IOException {
        byte[] bytes = value.bytes().slice(0, MAX_VALUE_BYTES + 1L).read();
        if (bytes.length > MAX_VALUE_BYTES) {
            throw new OutlookLimitException("it has a text of more than " + (MAX_VALUE_BYTES >> 20) + " MB");
        }
        return bytes;
    }

    /** Outlook converts a mail's strings to the Windows code page of its script. */
    private static Charset asWindowsStoresIt(Charset travelled) {
        return Charset.forName(
                switch (travelled.name()) {
                    case "ISO-2022-JP", "EUC-JP", "Shift_JIS" -> "windows-31j";
                    case "KOI8-R", "KOI8-U", "ISO-8859-5" -> "windows-1251";
                    case "ISO-8859-2" -> "windows-1250";
                    case "ISO-8859-7" -> "windows-1253";
                    case "ISO-8859-9" -> "windows-1254";
                    case "US-ASCII", "ISO-8859-1", "ISO-8859-15", "UTF-8", "UTF-16" -> WESTERN.name();
                    default -> travelled.name();
                });
    }

    private static Optional<Charset> charsetOf(int codePage) {
        try {
            return Optional.of(Charset.forName(
                    switch (codePage) {
                        case 932 -> "windows-31j";
                        case 950 -> "x-windows-950";
                        case 21866 -> "KOI8-U";
                        default -> CodePageUtil.codepageToEncoding(codePage);
                    }));
        } catch (UnsupportedEncodingException | IllegalArgumentException unknown) {
            return Optional.empty();
        }
    }
}
