package org.mailfathom.mail.mime;

import java.io.IOException;
import java.io.InputStream;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.james.mime4j.MimeException;
import org.apache.james.mime4j.codec.DecodeMonitor;
import org.apache.james.mime4j.stream.EntityState;
import org.apache.james.mime4j.stream.MimeConfig;
import org.apache.james.mime4j.stream.MimeTokenStream;
import org.apache.james.mime4j.stream.RecursionMode;
import org.jspecify.annotations.Nullable;

/** Splits the body of a multipart (RFC 2046 §5.1) into its parts, one level deep. */
final class MultipartSplitter {
    private static final int LOOKAHEAD_BYTES = 16 * 1024;

    /** RFC 2046 allows 70. The search for a boundary costs its length at each byte. */
    private static final int MAX_BOUNDARY_LENGTH = 250;

    private static final Pattern DELIMITER =
            Pattern.compile("(?im)^--([ -~]{1," + MAX_BOUNDARY_LENGTH + "}+)\r?\ncontent-");

    /** Lifts Mime4j's limits, at which it gives up on the whole mail. Our own limits keep what could be read. */
    private static final MimeConfig LENIENT = MimeConfig.custom()
            .setMaxLineLen(MimeParserLimits.MAX_PART_HEADER_BYTES)
            .setMaxHeaderCount(-1)
            .setMaxHeaderLen(-1)
            .setMaxContentLen(-1)
            .setMaxTotalHeaderCount(Integer.MAX_VALUE)
            .setMaxTotalHeaderLen(Long.MAX_VALUE)
            .setMaxPartCount(Integer.MAX_VALUE)
            .build();

    private final MimeTokenStream tokens;
    private final Consumer<ParseLimitation> limitations;
    private byte[] preamble = {};
    private boolean hasParts;

    MultipartSplitter(InputStream body, String declaredBoundary, Consumer<ParseLimitation> limitations)
            throws IOException {
        this.limitations = limitations;
        var ahead = new StreamLookahead(body, LOOKAHEAD_BYTES);
        String boundary = boundary(declaredBoundary, ahead.text());
        tokens = new MimeTokenStream(LENIENT, new MissingEndMonitor(), null);
        tokens.setRecursionMode(RecursionMode.M_RAW);
        String quoted = boundary.replace("\\", "\\\\").replace("\"", "\\\"");
        tokens.parseHeadless(ahead.from(0), "multipart/mixed; boundary=\"" + quoted + "\"");
    }

    /** Returns the declared boundary, unless the body does not use it and clearly uses another. */
    private static String boundary(String declared, String start) {
        boolean usable = !declared.isBlank() && declared.length() <= MAX_BOUNDARY_LENGTH;
        if (usable && (start.startsWith("--" + declared) || start.contains("\n--" + declared))) {
            return declared;
        }
        Matcher delimiter = DELIMITER.matcher(start);
        if (delimiter.find() && !delimiter.group(1).isBlank()) {
            return delimiter.group(1).stripTrailing();
        }
        return usable ? declared : "=_no boundary was declared_=";
    }

    /** The bytes of the next part, headers and all; null after the last. */
    @Nullable
    InputStream next() {
        try {
            while (tokens.getState() != EntityState.T_END_OF_STREAM) {
                EntityState state = tokens.next();
                if (state == EntityState.T_PREAMBLE) {
                    preamble = StreamLookahead.readUpTo(content(), MimeParserLimits.MAX_TEXT_PART_BYTES + 1);
                } else if (state == EntityState.T_RAW_ENTITY) {
                    hasParts = true;
                    preamble = new byte[0];
                    return content();
                }
            }
        } catch (MimeException | IOException | RuntimeException e) {
            limitations.accept(ParseLimitation.DAMAGED);
        }
        return null;
    }

    /** Once the end is reached: the text of a multipart that had no parts, and otherwise nothing. */
    byte[] textWithoutParts() {
        return preamble;
    }

    private InputStream content() {
        return new FailureTolerantInputStream(
                tokens.getInputStream(), e -> limitations.accept(ParseLimitation.DAMAGED));
    }

    /** With no headers to read, all that Mime4j can warn of is a closing delimiter that never came. */
    private final class MissingEndMonitor extends DecodeMonitor {
        @Override
        public boolean warn(String error, String remedy) {
            if (hasParts) {
                limitations.accept(ParseLimitation.DAMAGED);
            }
            return false;
        }

        @Override
        public boolean isListening() {
            return true;
        }
    }
}
