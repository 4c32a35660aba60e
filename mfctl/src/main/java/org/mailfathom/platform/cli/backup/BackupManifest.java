package org.mailfathom.platform.cli.backup;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.mailfathom.platform.cli.CommandException;
import org.mailfathom.platform.core.ProductInfo;
import org.mailfathom.platform.core.RandomTokens;

/**
 * The first entry of an archive. Format 1 has none of the last four fields, and no blobs.
 *
 * @param id random
 * @param home tells the backups of one home, and of the homes restored from them, from all others; null until a server has run on it
 * @param earlier the backup that this one builds on; null in a full one
 * @param lostBlobs how many blobs its rows name that the home had lost
 */
@JsonIgnoreProperties(ignoreUnknown = true)
public record BackupManifest(
        int format,
        String release,
        Instant createdAt,
        @Nullable String id,
        @Nullable String home,
        @Nullable Link earlier,
        @Nullable Integer lostBlobs) {
    /** Refers to another backup. Its {@code file} is relative to this one's directory. */
    public record Link(String id, String file, long sizeBytes, Instant createdAt) {}

    public static final String NAME = "mailfathom-backup.json";

    private static final int FORMAT = 2;

    static BackupManifest now(@Nullable String home, @Nullable Link earlier, int lostBlobs) {
        return new BackupManifest(
                FORMAT,
                ProductInfo.VERSION,
                Instant.now().truncatedTo(ChronoUnit.SECONDS),
                RandomTokens.id('b'),
                home,
                earlier,
                lostBlobs);
    }

    boolean hasBlobs() {
        return format >= 2;
    }

    static CommandException fromNewerRelease() {
        return new CommandException(
                "That archive is from a newer release than this one, " + ProductInfo.VERSION + ". Use that release.");
    }

    /** A later patch release writes the same format, and so does not count as newer. */
    boolean isNewer() {
        return format > FORMAT || Arrays.compare(minorOf(release), minorOf(ProductInfo.VERSION)) > 0;
    }

    private static int[] minorOf(String version) {
        return Pattern.compile("\\d{1,9}")
                .matcher(String.valueOf(version))
                .results()
                .limit(2)
                .mapToInt(number -> Integer.parseInt(number.group()))
                .toArray();
    }
}
