package org.mailfathom.mail.accounts;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Strings;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.mailfathom.platform.core.Json;
import org.mailfathom.platform.database.DiskSpace;

/**
 * A reason why an account's mirror is incomplete or out of date.
 *
 * @param detail for the operator only, since it may name hosts and hidden folders
 */
public record SyncProblem(Kind kind, String detail) {

    public static final SyncProblem DISK_FULL = new SyncProblem(
            Kind.DISK_FULL,
            "The home's disk has less free space than storage.keepFree. The mirror resumes once it has more.");

    /** Each kind has an explanation for tools, which names no host, login or folder. */
    public enum Kind {
        UNREACHABLE("The mail server cannot be reached. Answers come from the mirror; freshness gives its age."),
        SERVER_BUSY("The mail server is turning connections or commands away for now. It is tried again later."),
        LOGIN_REJECTED("The mail server rejected the login. The operator must fix it."),
        AUTHORIZATION_NEEDED("The provider wants a new sign-in. The operator must run: mfctl mailbox authorize"),
        UNTRUSTED_CERTIFICATE("The mail server's certificate is not trusted. The operator must fix it."),
        FOLDER_UNREADABLE("A folder could not be read in full. It is tried again."),
        MAIL_UNREADABLE("The mail server has not handed over some mail. It is tried again."),
        MESSAGE_LIMIT("The mail server shows only the newest mail of a folder, so older mail may be missing."),
        DOWNLOAD_LIMIT("The daily download limit is reached. Older mail follows later."),
        DISK_FULL("The server's disk is full. New mail and changes wait until the operator makes room."),
        IMPORT_UNFINISHED("An import is under way or was broken off, so some mail is missing."),
        CONFIGURATION("The account's configuration needs the operator's attention."),
        INTERNAL("Mirroring failed. The server's log has the cause.");

        private final String explanation;

        Kind(String explanation) {
            this.explanation = explanation;
        }

        public String code() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** The JSON for the account's row, or null if there is no problem. */
    public static @Nullable String stored(List<SyncProblem> problems) {
        return problems.isEmpty() ? null : new String(Json.store(problems), UTF_8);
    }

    /** From what {@link #stored} gave. */
    static List<SyncProblem> read(@Nullable String stored) {
        return stored == null ? List.of() : List.of(Json.load(stored.getBytes(UTF_8), SyncProblem[].class));
    }

    /** Adds the one problem that cannot be stored. */
    public static List<SyncProblem> withThoseOf(DiskSpace disk, List<SyncProblem> stored) {
        return disk.isFull()
                ? Stream.concat(Stream.of(DISK_FULL), stored.stream()).toList()
                : stored;
    }

    static boolean showUnfinishedImport(List<SyncProblem> problems) {
        return problems.stream().anyMatch(problem -> problem.kind() == Kind.IMPORT_UNFINISHED);
    }

    public static @Nullable String forTools(List<SyncProblem> problems) {
        return lines(problems.stream().map(problem -> problem.kind.code() + ": " + problem.kind.explanation));
    }

    public static @Nullable String forOperator(List<SyncProblem> problems) {
        return lines(problems.stream().map(problem -> problem.kind.code() + ": " + problem.detail));
    }

    private static @Nullable String lines(Stream<String> lines) {
        return Strings.emptyToNull(lines.distinct().collect(joining("\n")));
    }
}
