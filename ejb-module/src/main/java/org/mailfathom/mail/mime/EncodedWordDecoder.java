package org.mailfathom.mail.mime;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.base.Splitter;
import java.io.ByteArrayOutputStream;
import java.util.Base64;
import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Turns the bytes of a header into text: encoded words (RFC 2047), UTF-8 (RFC 6532) and raw 8-bit.
 *
 * <p>Mime4j's {@code DecoderUtil} and Jakarta Mail's {@code MimeUtility} choose the charset themselves, so they cannot
 * use {@link CharsetDecoding}, and fail on UTF-7. Both also lose the end of unpadded base64 or leave it encoded.
 * Jakarta Mail breaks a character that is split between two words, and Mime4j leaves a word with a language tag
 * encoded.
 */
final class EncodedWordDecoder {
    private static final Pattern WORD =
            Pattern.compile("=\\?([^?*\\s]{0,60}+)(?:\\*[\\w-]*+)?\\?([bBqQ])\\?([^?]*+)\\?=");
    private static final Pattern Q_ESCAPE = Pattern.compile("=(\\p{XDigit}{2})");
    private static final Pattern PERCENT_ESCAPE = Pattern.compile("%(\\p{XDigit}{2})");
    private static final Pattern NOT_BASE64 = Pattern.compile("[^A-Za-z0-9+/=]");

    private EncodedWordDecoder() {}

    /**
     * @param raw one character for each byte
     * @param fallbackCharset the label of the mail's text, for bytes that are neither ASCII nor UTF-8
     */
    static String decode(String raw, String fallbackCharset) {
        if (!raw.contains("=?")) {
            return decodeRaw(raw, fallbackCharset);
        }
        var text = new StringBuilder();
        // Adjacent words in one charset are decoded together, because senders split a character between them.
        var bytes = new ByteArrayOutputStream();
        String charset = "";
        int at = 0;
        Matcher word = WORD.matcher(raw);
        while (word.find()) {
            String between = raw.substring(at, word.start());
            boolean adjacent = at > 0 && between.isBlank();
            if (!adjacent || !charset.equalsIgnoreCase(word.group(1))) {
                text.append(CharsetDecoding.decode(bytes.toByteArray(), charset));
                bytes.reset();
            }
            if (!adjacent) {
                text.append(decodeRaw(between, fallbackCharset));
            }
            charset = word.group(1);
            bytes.writeBytes(
                    word.group(2).equalsIgnoreCase("b")
                            ? base64(word.group(3))
                            : unescape(Q_ESCAPE, word.group(3).replace('_', ' '))
                                    .getBytes(ISO_8859_1));
            at = word.end();
        }
        return text.append(CharsetDecoding.decode(bytes.toByteArray(), charset))
                .append(decodeRaw(raw.substring(at), fallbackCharset))
                .toString();
    }

    static String decodeRaw(String raw, String fallbackCharset) {
        return HeaderSyntax.isPrintableAscii(raw)
                ? raw
                : CharsetDecoding.decodeHeader(raw.getBytes(ISO_8859_1), fallbackCharset);
    }

    /** Decodes the %XX escapes of RFC 2231 and of URLs to one character for each byte. Malformed ones stay as they are. */
    static String percentDecode(String text) {
        return unescape(PERCENT_ESCAPE, text);
    }

    private static String unescape(Pattern escape, String text) {
        return escape.matcher(text)
                .replaceAll(hex -> Matcher.quoteReplacement(Character.toString(HexFormat.fromHexDigits(hex.group(1)))));
    }

    /** Accepts any padding or none, and skips stray characters. */
    static byte[] base64(String text) {
        var bytes = new ByteArrayOutputStream();
        for (String run : Splitter.on('=').split(NOT_BASE64.matcher(text).replaceAll(""))) {
            // A single character after the last group of four holds no whole byte.
            bytes.writeBytes(
                    Base64.getDecoder().decode(run.length() % 4 == 1 ? run.substring(0, run.length() - 1) : run));
        }
        return bytes.toByteArray();
    }
}
