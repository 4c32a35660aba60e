package org.mailfathom.mail.transfer;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.CharMatcher;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.mailfathom.mail.imap.MailFlags;
import org.mailfathom.mail.mime.MailParser;

/**
 * Reads the headers in which a mail store keeps flags and labels. They change while the mail does not, so the import
 * removes them, and every export of a mail gives the same email.
 */
final class MboxStatusHeaders {
    private static final Set<String> STORE_HEADERS = Set.of(
            "x-gm-thrid",
            "x-gmail-labels",
            "x-mozilla-status",
            "x-mozilla-status2",
            "x-mozilla-keys",
            "x-account-key",
            "x-uidl",
            "status",
            "x-status",
            "x-keywords",
            "x-uid",
            "x-imap",
            "x-imapbase",
            "content-length",
            "lines");
    private static final Set<String> DATE_HEADERS = Set.of("received", "date");
    private static final int MAX_VALUE_LENGTH = 16_384;

    private static final int MOZILLA_READ = 0x1;
    private static final int MOZILLA_REPLIED = 0x2;
    private static final int MOZILLA_MARKED = 0x4;
    private static final int MOZILLA_EXPUNGED = 0x8;
    private static final int MOZILLA_FORWARDED = 0x1000;
    private static final int MOZILLA_IMAP_DELETED = 0x20_0000;

    /** Before it had tags, Thunderbird kept the number of a mail's one label in these bits. */
    private static final int MOZILLA_LABEL = 0x0E00_0000;

    private final Map<String, StringBuilder> firstByName = new HashMap<>();
    private @Nullable StringBuilder current;
    private boolean leftOut;
    private boolean mailBegan;

    /** Only an mbox has labels. */
    MboxStatusHeaders(boolean inMbox) {
        mailBegan = !inMbox;
    }

    /**
     * Reads a line of the headers, or a piece of a long one. Returns whether it belongs to the mail and not to the
     * store.
     */
    boolean keeps(String piece, boolean lineStart) {
        if (lineStart && !piece.startsWith(" ") && !piece.startsWith("\t")) {
            String name =
                    piece.substring(0, Math.max(0, piece.indexOf(':'))).strip().toLowerCase(Locale.ROOT);
            leftOut = STORE_HEADERS.contains(name);
            // A store writes these above the mail's own headers. Further down, the sender wrote them.
            boolean forged = name.equals("x-gmail-labels")
                    ? mailBegan
                    : name.startsWith("x-mozilla-")
                            && (firstByName.containsKey("x-gmail-labels") || firstByName.containsKey("received"));
            current = (leftOut || DATE_HEADERS.contains(name)) && !forged && !firstByName.containsKey(name)
                    ? new StringBuilder()
                    : null;
            if (current != null) {
                firstByName.put(name, current);
            }
            mailBegan |= !leftOut;
        }
        if (current != null && current.length() < MAX_VALUE_LENGTH) {
            current.append(piece);
        }
        return !leftOut;
    }

    /** Thunderbird keeps a deleted mail in its file until that is compacted. */
    boolean isDeleted() {
        return (bits("x-mozilla-status") & MOZILLA_EXPUNGED) != 0
                || (bits("x-mozilla-status2") & MOZILLA_IMAP_DELETED) != 0;
    }

    /** Whether this is the dummy mail in which an IMAP server keeps a folder's state. */
    boolean isInternal() {
        return firstByName.containsKey("x-imap") && !firstByName.containsKey("received");
    }

    /** The length of the body, if a Content-Length header gives it. */
    Optional<Long> contentLength() {
        return value("content-length")
                .filter(digits -> digits.matches("\\d{1,12}"))
                .map(Long::valueOf);
    }

    /** Empty for a Takeout mail that was later filed in Thunderbird: it belongs in the folder that it was filed in. */
    Optional<String> labelHeader() {
        return value("x-gmail-labels")
                .filter(unused -> !firstByName.containsKey("x-mozilla-status"))
                .map(MailParser::headerText);
    }

    /** Our own export has labels too, but no thread id of Gmail's. */
    boolean isFromGmail() {
        return firstByName.containsKey("x-gm-thrid");
    }

    /** {@code seenByDefault} is for a kind of file that has no flags. */
    MailFlags flags(Optional<GmailLabels> labels, boolean seenByDefault) {
        boolean seen = value("x-mozilla-status")
                .map(unused -> (bits("x-mozilla-status") & MOZILLA_READ) != 0)
                .or(() -> labels.map(known -> requireNonNullElse(known.seen(), true)))
                .or(() -> value("status").map(status -> status.contains("R")))
                .orElse(seenByDefault);
        boolean flagged = (bits("x-mozilla-status") & MOZILLA_MARKED) != 0
                || labels.filter(GmailLabels::flagged).isPresent()
                || value("x-status").filter(status -> status.contains("F")).isPresent();
        List<String> keywords = keywords();
        labels.map(GmailLabels::keywords).ifPresent(keywords::addAll);
        return MailSourceFile.flagsOf(seen, flagged, String.join(" ", keywords));
    }

    private List<String> keywords() {
        List<String> keywords = new ArrayList<>();
        if ((bits("x-mozilla-status") & MOZILLA_REPLIED) != 0
                || value("x-status").filter(status -> status.contains("A")).isPresent()) {
            keywords.add(MailSourceFile.ANSWERED);
        }
        if ((bits("x-mozilla-status") & MOZILLA_FORWARDED) != 0) {
            keywords.add(MailSourceFile.FORWARDED);
        }
        long label = (bits("x-mozilla-status2") & MOZILLA_LABEL) >> Integer.numberOfTrailingZeros(MOZILLA_LABEL);
        if (label > 0) {
            keywords.add("$label" + label);
        }
        Stream.of("x-mozilla-keys", "x-keywords")
                .flatMap(name -> value(name).stream())
                .map(MailParser::headerText)
                .forEach(keywords::add);
        return keywords;
    }

    /** When the last server took it, or else when it was written. */
    Optional<Instant> receivedAt() {
        return value("received")
                .flatMap(stamp -> MailParser.parseDate(stamp.substring(stamp.lastIndexOf(';') + 1)))
                .or(() -> value("date").flatMap(MailParser::parseDate));
    }

    private Optional<String> value(String name) {
        return Optional.ofNullable(firstByName.get(name))
                .map(field -> CharMatcher.anyOf("\r\n")
                        .removeFrom(field.substring(field.indexOf(":") + 1))
                        .trim());
    }

    private long bits(String name) {
        return value(name)
                .filter(hex -> hex.matches("\\p{XDigit}{1,8}"))
                .map(hex -> Long.parseLong(hex, 16))
                .orElse(0L);
    }
}
