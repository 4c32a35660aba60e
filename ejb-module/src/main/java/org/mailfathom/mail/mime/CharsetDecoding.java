package org.mailfathom.mail.mime;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Map.entry;

import com.google.common.base.Utf8;
import com.google.common.primitives.Bytes;
import jakarta.mail.internet.MimeUtility;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.mailfathom.platform.documents.TextDecoder;

/** Decodes text by what its charset label means in practice. Only for a file is anything guessed from letter frequencies. */
final class CharsetDecoding {
    private static final Charset WINDOWS_1252 = Charset.forName("windows-1252");

    /** The five bytes that Windows leaves undefined become control characters, as in a browser. */
    private static final String WINDOWS_1252_CHARS = windows1252Chars();

    /** Senders often name a standard charset but write Microsoft's superset of it. Java also lacks some labels. */
    private static final Map<String, String> ALIASES = Map.ofEntries(
            entry("iso-8859-9", "windows-1254"),
            entry("iso-8859-8-i", "iso-8859-8"),
            entry("tis-620", "x-windows-874"),
            entry("x-iso-8859-11", "x-windows-874"),
            entry("euc-kr", "x-windows-949"),
            entry("cp949", "x-windows-949"),
            entry("shift_jis", "windows-31j"),
            entry("cp932", "windows-31j"),
            entry("iso-2022-jp", "x-windows-iso2022jp"),
            entry("big5", "x-windows-950"),
            entry("chinesebig5", "x-windows-950"),
            entry("gb2312", "gb18030"),
            entry("gb2312_charset", "gb18030"),
            entry("gbk", "gb18030"),
            entry("x-gbk", "gb18030"),
            entry("macintosh", "x-macroman"),
            entry("x-mac-roman", "x-macroman"),
            entry("x-mac-cyrillic", "x-maccyrillic"));

    private static final Pattern META =
            Pattern.compile("(?i)<meta\\s[^<>]{0,200}?charset\\s?=\\s?[\"']?([\\w-]{1,40})");
    private static final Pattern UTF_7_RUN = Pattern.compile("\\+([A-Za-z0-9+/]*+)-?");

    private static final char ESCAPE = 0x1B;

    private CharsetDecoding() {}

    /** The label is empty when there is none. */
    static String decode(byte[] bytes, String label) {
        if (bytes.length == 0) {
            return "";
        }
        if (startsWith(bytes, 0xFF, 0xFE) || startsWith(bytes, 0xFE, 0xFF)) {
            // These bytes are also two letters in most 8-bit charsets, but text in those has no NUL.
            if (label.isEmpty() || isUtf16(charsetOf(label)) || contains(bytes, 0)) {
                return new String(bytes, UTF_16);
            }
        }
        if (startsWith(bytes, 0xEF, 0xBB) && bytes.length > 2 && bytes[2] == (byte) 0xBF) {
            return utf8(bytes);
        }
        if (label.toLowerCase(Locale.ROOT).endsWith("utf-7")) {
            return utf7(new String(bytes, ISO_8859_1));
        }
        Charset charset = charsetOf(label);
        if (!isMailerDefault(charset)) {
            return charset.equals(UTF_8) ? utf8(bytes) : new String(bytes, charset);
        }
        String text = new String(bytes, UTF_8);
        if (text.indexOf(ESCAPE) >= 0 && text.contains(ESCAPE + "$B")) {
            Charset japanese = charsetOf("iso-2022-jp");
            if (!isMailerDefault(japanese)) {
                return new String(bytes, japanese);
            }
        }
        return isUtf8(bytes, text) ? text : decodeWindows1252(bytes);
    }

    /** Mailers label an attached file as ASCII or UTF-8 without looking at it, so those labels may be false. */
    static String decodeFile(byte[] bytes, String label) throws IOException {
        Charset charset = charsetOf(label);
        boolean disproved = charset.equals(US_ASCII) || (charset.equals(UTF_8) && !Utf8.isWellFormed(bytes));
        return disproved ? TextDecoder.decode(bytes) : decode(bytes, label);
    }

    /** The part's own label goes before a meta element (HTML §13.2.3.2), unless it is only a mailer's default. */
    static String decodeHtml(byte[] bytes, String label) {
        Charset charset = charsetOf(label);
        if (charset.equals(US_ASCII)) {
            String start = new String(bytes, 0, Math.min(bytes.length, 4096), ISO_8859_1);
            Matcher meta = META.matcher(start);
            if (HtmlSniffer.findTag(meta, start, 0)
                    && !isUtf16(charsetOf(meta.group(1)))
                    && !meta.group(1).endsWith("-7")) {
                return decodeHeader(bytes, meta.group(1));
            }
        }
        return decode(bytes, label);
    }

    /**
     * For bytes with no label of their own: decodes them as UTF-8 if they are valid UTF-8, and otherwise by the nearby
     * label.
     */
    static String decodeHeader(byte[] bytes, String nearbyLabel) {
        if (Utf8.isWellFormed(bytes)) {
            return decode(bytes, "");
        }
        String text = isUtf16(charsetOf(nearbyLabel)) ? decodeWindows1252(bytes) : decode(bytes, nearbyLabel);
        return text.indexOf('\uFFFD') >= 0 && bytes.length < 256 ? decodeWindows1252(bytes) : text;
    }

    /** US-ASCII stands for a label that is missing or unknown. */
    private static Charset charsetOf(String label) {
        String name = label.toLowerCase(Locale.ROOT);
        return switch (name) {
            case "", "us-ascii" -> US_ASCII;
            case "utf-8" -> UTF_8;
            case "iso-8859-1", "windows-1252" -> WINDOWS_1252;
            default -> {
                Charset charset = InstalledCharsets.find(ALIASES.getOrDefault(name, MimeUtility.javaCharset(name)));
                if (charset == null) {
                    yield US_ASCII;
                }
                Charset superset = InstalledCharsets.find(
                        ALIASES.getOrDefault(charset.name().toLowerCase(Locale.ROOT), ""));
                yield superset == null ? charset : superset;
            }
        };
    }

    /** Mailers write these labels by default, whatever the bytes are. */
    private static boolean isMailerDefault(Charset charset) {
        return charset.equals(US_ASCII) || charset.equals(ISO_8859_1) || charset.equals(WINDOWS_1252);
    }

    private static boolean isUtf16(Charset charset) {
        return charset.equals(UTF_16) || charset.equals(UTF_16LE) || charset.equals(UTF_16BE);
    }

    /** A byte that is not UTF-8 is nearly always Western text pasted in, such as a list's footer. */
    private static String utf8(byte[] bytes) {
        String text = new String(bytes, UTF_8);
        if (isUtf8(bytes, text)) {
            return text;
        }
        CharsetDecoder decoder = UTF_8.newDecoder();
        ByteBuffer in = ByteBuffer.wrap(bytes);
        CharBuffer out = CharBuffer.allocate(bytes.length);
        while (decoder.decode(in, out, true).isError()) {
            out.put(WINDOWS_1252_CHARS.charAt(in.get() & 0xFF));
        }
        return out.flip().toString();
    }

    /** Where decoding them has left no replacement character, the bytes need no second look. */
    private static boolean isUtf8(byte[] bytes, String decoded) {
        return decoded.indexOf('\uFFFD') < 0 || Utf8.isWellFormed(bytes);
    }

    /** RFC 2152. Java lacks it, and Exchange writes delivery reports in it. */
    private static String utf7(String text) {
        return UTF_7_RUN.matcher(text).replaceAll(run -> {
            byte[] units = EncodedWordDecoder.base64(run.group(1));
            return Matcher.quoteReplacement(
                    run.group(1).isEmpty() ? "+" : new String(units, 0, units.length & ~1, UTF_16BE));
        });
    }

    private static String decodeWindows1252(byte[] bytes) {
        char[] text = new char[bytes.length];
        for (int i = 0; i < bytes.length; i++) {
            text[i] = WINDOWS_1252_CHARS.charAt(bytes[i] & 0xFF);
        }
        return new String(text);
    }

    private static String windows1252Chars() {
        var table = new StringBuilder();
        for (int b = 0; b < 256; b++) {
            char c = new String(new byte[] {(byte) b}, WINDOWS_1252).charAt(0);
            table.append(c == '\uFFFD' ? (char) b : c);
        }
        return table.toString();
    }

    private static boolean startsWith(byte[] bytes, int first, int second) {
        return bytes.length >= 2 && bytes[0] == (byte) first && bytes[1] == (byte) second;
    }

    private static boolean contains(byte[] bytes, int value) {
        return Bytes.contains(bytes, (byte) value);
    }

    /** Charset.forName searches the whole class path for each unknown name, and a mail can hold thousands. */
    private static final class InstalledCharsets {
        private static final Map<String, Charset> BY_NAME = byName();

        static @Nullable Charset find(String name) {
            return BY_NAME.get(name.toLowerCase(Locale.ROOT));
        }

        private static Map<String, Charset> byName() {
            var byName = new HashMap<String, Charset>();
            for (Charset charset : Charset.availableCharsets().values()) {
                byName.put(charset.name().toLowerCase(Locale.ROOT), charset);
                charset.aliases().forEach(alias -> byName.put(alias.toLowerCase(Locale.ROOT), charset));
            }
            return Map.copyOf(byName);
        }
    }
}
