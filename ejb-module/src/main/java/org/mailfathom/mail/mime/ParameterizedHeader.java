package org.mailfathom.mail.mime;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.mailfathom.platform.core.UntrustedTextCleaner;

/**
 * A header such as Content-Type: a value and its parameters (RFC 2045 §5.1, RFC 2231).
 *
 * <p>Jakarta Mail's {@code ParameterList} throws at a doubled semicolon or an unclosed quote, and the boundary is then
 * lost. Mime4j garbles RFC 2231 sections that are out of order, and removes "(1)" from an unquoted file name as a
 * comment.
 *
 * @param value in lower case
 */
record ParameterizedHeader(String value, Map<String, String> parameters) {
    private static final int MAX_LENGTH = 16 * 1024;
    private static final Pattern VALUE = Pattern.compile("[ \t]*+([^ \t;(,]*+)");

    /** Also matches where the semicolon before a parameter is missing. */
    private static final Pattern NAME = Pattern.compile("[; \t]([\\w*.-]++)[ \t]*+=[ \t]*+");

    private static final Pattern TOKEN = Pattern.compile("[^ \t(\"']++");

    private static final ParameterizedHeader NONE = new ParameterizedHeader("", Map.of());

    static ParameterizedHeader parse(String whole) {
        String header = UntrustedTextCleaner.cut(whole, MAX_LENGTH);
        Matcher value = VALUE.matcher(header);
        if (header.isEmpty() || !value.lookingAt()) {
            return NONE;
        }
        var parameters = new HashMap<String, String>();
        Matcher name = NAME.matcher(header);
        int at = value.end();
        while (name.find(at)) {
            int start = name.end();
            String text;
            if (header.startsWith("\"", start)) {
                int end = HeaderSyntax.endOf(header, start);
                at = end < 0 ? header.length() : end;
                text = HeaderSyntax.unescape(header.substring(start + 1, end < 0 ? at : at - 1));
            } else {
                int end = header.indexOf(';', start);
                at = end < 0 ? header.length() : end;
                text = header.substring(start, at).strip();
            }
            parameters.putIfAbsent(name.group(1).toLowerCase(Locale.ROOT), text);
        }
        return new ParameterizedHeader(value.group(1).toLowerCase(Locale.ROOT), parameters);
    }

    /** A parameter that is one word, such as a charset, in lower case; empty when missing. */
    String token(String name) {
        Matcher token = TOKEN.matcher(raw(name));
        return token.find() ? token.group().toLowerCase(Locale.ROOT) : "";
    }

    /** A parameter's bytes, its continuations joined; empty when missing. */
    String raw(String name) {
        return extended(name).bytes();
    }

    /** A parameter meant for people. Many clients use encoded words here, although RFC 2047 §5 forbids it. */
    String text(String name, String fallbackCharset) {
        ExtendedValue extended = extended(name);
        return extended.charset().isEmpty()
                ? EncodedWordDecoder.decode(extended.bytes(), fallbackCharset)
                : CharsetDecoding.decode(extended.bytes().getBytes(ISO_8859_1), extended.charset());
    }

    private record ExtendedValue(String bytes, String charset) {}

    private boolean hasSections() {
        for (String name : parameters.keySet()) {
            if (name.indexOf('*') >= 0) {
                return true;
            }
        }
        return false;
    }

    private ExtendedValue extended(String name) {
        if (!hasSections()) {
            return new ExtendedValue(parameters.getOrDefault(name, ""), "");
        }
        var bytes = new StringBuilder();
        String charset = "";
        for (int section = 0; ; section++) {
            String encoded = parameters.get(name + "*" + section + "*");
            if (encoded == null && section == 0) {
                encoded = parameters.get(name + "*");
            }
            String literal = parameters.get(name + "*" + section);
            if (encoded != null) {
                List<String> pieces = List.of(encoded.split("'", 3));
                if (bytes.isEmpty() && pieces.size() == 3) {
                    charset = pieces.getFirst();
                    encoded = pieces.getLast();
                }
                bytes.append(EncodedWordDecoder.percentDecode(encoded));
            } else if (literal != null) {
                bytes.append(literal);
            } else if (section > 0) { // some clients count from 1
                return new ExtendedValue(
                        bytes.isEmpty() ? parameters.getOrDefault(name, "") : bytes.toString(), charset);
            }
        }
    }
}
