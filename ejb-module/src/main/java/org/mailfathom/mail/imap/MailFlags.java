package org.mailfathom.mail.imap;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import jakarta.mail.Flags;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.mailfathom.platform.core.UntrustedTextCleaner;

/** The flags of a mail that the mirror keeps. The keywords are sorted. */
public record MailFlags(boolean seen, boolean flagged, List<String> keywords) {
    /** A large folder has a set of flags for each mail, but only a few distinct ones. */
    private static final Interner<MailFlags> SHARED = Interners.newWeakInterner();

    private static final List<MailFlags> WITHOUT_KEYWORDS = IntStream.range(0, 4)
            .mapToObj(bits -> new MailFlags((bits & 1) != 0, (bits & 2) != 0, List.of()))
            .toList();

    /** From the form of {@link #joinedKeywords}. */
    public static MailFlags of(boolean seen, boolean flagged, String keywords) {
        return keywords.isEmpty()
                ? WITHOUT_KEYWORDS.get((seen ? 1 : 0) | (flagged ? 2 : 0))
                : SHARED.intern(new MailFlags(
                        seen, flagged, Splitter.on(' ').omitEmptyStrings().splitToList(keywords)));
    }

    static MailFlags of(Flags flags) {
        String[] userFlags = flags.getUserFlags();
        String keywords = userFlags.length == 0
                ? ""
                : Stream.of(userFlags)
                        .filter(keyword -> !keyword.startsWith("\\"))
                        .map(UntrustedTextCleaner::line)
                        .sorted()
                        .collect(joining(" "));
        return of(flags.contains(Flags.Flag.SEEN), flags.contains(Flags.Flag.FLAGGED), keywords);
    }

    /** A keyword is an IMAP atom, and so holds no space. */
    public String joinedKeywords() {
        return keywords.isEmpty() ? "" : String.join(" ", keywords);
    }

    /** Merges the flags of two placements of one mail: a flag that is set in either counts. */
    public MailFlags plus(MailFlags other) {
        return new MailFlags(
                seen || other.seen,
                flagged || other.flagged,
                Stream.concat(keywords.stream(), other.keywords.stream())
                        .distinct()
                        .sorted()
                        .toList());
    }
}
