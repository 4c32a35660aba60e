package org.mailfathom.mail.transfer;

import static java.util.stream.Collectors.joining;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import java.nio.file.Path;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import org.mailfathom.mail.imap.MailFlags;
import org.mailfathom.platform.core.Texts;
import org.mailfathom.platform.core.UntrustedTextCleaner;

/**
 * A file that holds mail.
 *
 * @param folder where its mail goes, unless that has labels of its own
 * @param flags what a Maildir's file name says
 */
public record MailSourceFile(
        Path file, Kind kind, String folder, @Nullable MailFlags flags, long sizeBytes) {
    /** An email has no flag for this, so a keyword stands for it, as {@link #FORWARDED} does in IMAP itself. */
    static final String ANSWERED = "$Answered";

    static final String FORWARDED = "$Forwarded";

    private static final int MAX_PATH_LENGTH = 500;
    private static final int MAX_KEYWORDS = 64;

    public enum Kind {
        MBOX,
        ONE_MAIL,
        MAILDIR,
        EMLX,
        MSG,
        /** A PST or OST. Its folders go under the source's, which may be empty. */
        PST
    }

    Instant modifiedAt() {
        return Instant.ofEpochMilli(file.toFile().lastModified());
    }

    /** Normalizes a folder path for storage: one line, with no empty level. */
    static String pathOf(String name) {
        String path = Texts.abbreviated(
                String.join(
                        "/", Splitter.on('/').trimResults().omitEmptyStrings().split(UntrustedTextCleaner.line(name))),
                MAX_PATH_LENGTH);
        return path.isEmpty() ? "INBOX" : path.replaceFirst("(?i)^inbox(?=/|$)", "INBOX");
    }

    static MailFlags flagsOf(boolean seen, boolean flagged, String keywords) {
        return MailFlags.of(
                seen,
                flagged,
                Splitter.on(CharMatcher.whitespace().or(CharMatcher.is(',')))
                        .omitEmptyStrings()
                        .splitToStream(UntrustedTextCleaner.line(keywords))
                        .map(keyword -> Texts.abbreviated(keyword, 64))
                        .distinct()
                        .limit(MAX_KEYWORDS)
                        .sorted()
                        .collect(joining(" ")));
    }
}
