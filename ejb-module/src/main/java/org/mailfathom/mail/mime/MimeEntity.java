package org.mailfathom.mail.mime;

import java.io.IOException;
import java.io.InputStream;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A mail or a part of one (RFC 2045 §2.4): its headers, and its body still unread and still encoded. */
record MimeEntity(MimeHeaders headers, InputStream body) {

    /** A byte order mark, or the separator line of an mbox file (RFC 4155). */
    private static final Pattern PREFIX = Pattern.compile("(?:\u00EF\u00BB\u00BF)?(?:>?From (?![ \t]*:)[^\n]*+\n)?");

    private static final Pattern FIELD_OR_BLANK = Pattern.compile("[ \t]*+(?!https?://)[!-9;-~]++[ \t]*+:|\r?\n");
    private static final Pattern LATER_FIELD =
            Pattern.compile("(?im)^(?:content-type|content-transfer-encoding|received|from|subject):");
    private static final Pattern BLANK_LINE = Pattern.compile("\n\r?\n");

    static MimeEntity mail(InputStream raw, Consumer<ParseLimitation> limitations) throws IOException {
        return read(raw, MimeParserLimits.MAX_HEADER_BLOCK_BYTES, limitations);
    }

    static MimeEntity part(InputStream raw, Consumer<ParseLimitation> limitations) throws IOException {
        return read(raw, MimeParserLimits.MAX_PART_HEADER_BYTES, limitations);
    }

    private static MimeEntity read(InputStream raw, int headerBytes, Consumer<ParseLimitation> limitations)
            throws IOException {
        var ahead = new StreamLookahead(raw, 1024);
        String start = ahead.text();
        Matcher prefix = PREFIX.matcher(start);
        int offset = prefix.lookingAt() ? prefix.end() : 0;
        if (!beginsWithHeaders(start.substring(offset))) {
            return new MimeEntity(MimeHeaders.NONE, ahead.from(0));
        }

        return new HeaderBlockReader(ahead.from(offset), headerBytes).read(limitations);
    }

    /** Some senders leave out both the headers of a part and the blank line that would end them. */
    private static boolean beginsWithHeaders(String start) {
        if (FIELD_OR_BLANK.matcher(start).lookingAt()) {
            return true;
        }
        Matcher blank = BLANK_LINE.matcher(start);
        return LATER_FIELD
                .matcher(start)
                .region(0, blank.find() ? blank.start() : start.length())
                .find();
    }
}
