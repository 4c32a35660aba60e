package org.mailfathom.platform.cli.backup;

import static java.util.Objects.requireNonNullElse;

import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.mailfathom.platform.cli.CommandException;
import org.mailfathom.platform.cli.HomeOption;
import org.mailfathom.platform.cli.JsonOption;
import org.mailfathom.platform.cli.ProgressReporter;
import org.mailfathom.platform.cli.TerminalFormatter;
import org.mailfathom.platform.config.Home;
import org.mailfathom.platform.config.SecretReference;
import org.mailfathom.platform.config.SettingsFile;
import org.mailfathom.platform.core.LockFile;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Writes the home, with its secrets, into one new file. */
@Command(name = "backup", description = "Writes the home into one archive, whether or not its server runs.")
public final class BackupCommand implements Callable<Integer> {
    record Report(
            String file,
            long sizeBytes,
            boolean encrypted,
            @Nullable String needsKey,
            @Nullable String buildsOn,
            int blobs,
            int lostBlobs,
            List<String> deleted) {}

    private static final int DEFAULT_FULL_EVERY_DAYS = 7;

    /** A nightly job does not start at the same second each night. */
    private static final Duration START_TOLERANCE = Duration.ofHours(6);

    @Parameters(
            paramLabel = "FILE",
            description =
                    "A new file, such as mailfathom.tar.zst. Or a directory, in which each backup builds on the last.")
    Path target = Path.of("");

    @Option(
            names = "--since",
            paramLabel = "EARLIER",
            description = "Build on this backup, and leave out the blobs that it has.")
    @Nullable
    Path since;

    @Option(
            names = "--full-every",
            paramLabel = "DAYS",
            description = "In a directory, begin a new chain after so many days. 0 begins one now. Default: "
                    + DEFAULT_FULL_EVERY_DAYS + ".")
    @Nullable
    Integer fullEveryDays;

    @Option(
            names = "--keep-days",
            paramLabel = "DAYS",
            description = "In a directory, then delete the chains that ended longer ago. Default: delete nothing.")
    @Nullable
    Integer keepDays;

    @Option(names = "--allow-lost-blobs", description = "Back up a damaged home, which lacks blobs that its rows name.")
    boolean allowLostBlobs;

    @Option(names = "--encrypt", description = "Under a passphrase. --passphrase-file implies it.")
    boolean encrypt;

    @Mixin
    PassphraseOption passphrase;

    @Mixin
    HomeOption homeOption;

    @Mixin
    JsonOption output;

    @Override
    public Integer call() throws IOException, SQLException {
        Home home = HomeOption.existing(homeOption.home());
        HomeDatabaseAccess.requireOwnedByUser(home);
        Report report;
        try (var progress = new ProgressReporter("backup", ProgressReporter.Unit.BYTES)) {
            report = Files.isDirectory(target) ? intoDirectory(home, progress) : intoFile(home, progress);
        }
        output.print(report, () -> describe(report));
        return 0;
    }

    private Report intoFile(Home home, ProgressReporter progress) throws IOException, SQLException {
        if (fullEveryDays != null || keepDays != null) {
            throw new CommandException(
                    "--full-every and --keep-days need a directory, and there is no directory " + target + ".");
        }
        if (since != null && !Files.isRegularFile(since)) {
            throw new CommandException("There is no file " + since + ".");
        }
        try (var archive = new AtomicOutputFile(target)) {
            BackupEncryption encryption = encryption(since != null && BackupEncryption.isEncrypted(since));
            BackupChain earlier = since == null ? null : new BackupChain(since, encryption);
            return write(home, archive, earlier, encryption, progress);
        }
    }

    private Report intoDirectory(Home home, ProgressReporter progress) throws IOException, SQLException {
        if (since != null) {
            throw new CommandException(
                    "In a directory, a backup builds on the newest one. With --since, name a new file.");
        }
        int days = requireNonNullElse(fullEveryDays, DEFAULT_FULL_EVERY_DAYS);
        if (days < 0 || (keepDays != null && keepDays < 0)) {
            throw new CommandException("--full-every and --keep-days take a number of days, from 0.");
        }
        var directory = new BackupDirectory(target);
        BackupEncryption encryption = encryption(false);
        Closeable alone = LockFile.take(home.run().resolve("backup-directory.lock"))
                .orElseThrow(() ->
                        new CommandException("Another backup of this home is running. Try again when it has ended."));
        try (alone) {
            Instant now = Instant.now();
            BackupChain earlier = days == 0
                    ? null
                    : chainIn(directory, encryption, progress)
                            .filter(chain -> chain.begunAt()
                                    .plus(Duration.ofDays(days))
                                    .minus(START_TOLERANCE)
                                    .isAfter(now))
                            .orElse(null);
            try (var archive = new AtomicOutputFile(directory.next(now, earlier == null, encryption != null))) {
                Report report = write(home, archive, earlier, encryption, progress);
                if (keepDays != null) {
                    directory
                            .deleteChainsOlderThan(Duration.ofDays(keepDays))
                            .forEach(file -> report.deleted().add(file.toString()));
                }
                return report;
            }
        }
    }

    /** A scheduled job should get its backup even if the chain is broken, or the passphrase has changed. */
    private static Optional<BackupChain> chainIn(
            BackupDirectory directory, @Nullable BackupEncryption encryption, ProgressReporter progress)
            throws IOException {
        try {
            return directory.newest().orElse(null) instanceof Path newest
                    ? Optional.of(new BackupChain(newest, encryption))
                    : Optional.empty();
        } catch (CommandException broken) {
            progress.println("This is a full backup, since it cannot build on the last. " + broken.getMessage());
            return Optional.empty();
        }
    }

    private @Nullable BackupEncryption encryption(boolean asTheEarlier) throws IOException {
        if (asTheEarlier) {
            return new BackupEncryption(passphrase.read());
        }
        return encrypt || passphrase.file != null ? new BackupEncryption(passphrase.readNew()) : null;
    }

    private Report write(
            Home home,
            AtomicOutputFile archive,
            @Nullable BackupChain earlier,
            @Nullable BackupEncryption encryption,
            ProgressReporter progress)
            throws IOException, SQLException {
        BackupWriter.Contents contents;
        try (OutputStream out = archive.open()) {
            contents = new BackupWriter(home, archive.temporaryFile(), earlier, allowLostBlobs, progress)
                    .write(out, encryption);
        }
        Path written = archive.commit();
        return new Report(
                written.toString(),
                Files.size(written),
                encryption != null,
                Optional.ofNullable(SettingsFile.storageOf(home).encryptionKey())
                        .map(SecretReference::reference)
                        .orElse(null),
                earlier == null ? null : earlier.file().toString(),
                contents.blobs(),
                contents.lostBlobs(),
                new ArrayList<>());
    }

    private static String describe(Report report) {
        List<String> lines = new ArrayList<>();
        lines.add("Wrote " + report.file() + " (" + TerminalFormatter.size(report.sizeBytes()) + "). "
                + (report.encrypted()
                        ? "Without its passphrase, nobody can restore it."
                        : report.needsKey() != null
                                ? "It holds the configuration and the home's secrets, unencrypted."
                                : "It holds data and the home's secrets, unencrypted."));
        if (report.needsKey() != null) {
            lines.add("Its data is encrypted. A restore needs the key " + report.needsKey() + ", which is not in it.");
        }
        if (report.buildsOn() != null) {
            lines.add("It builds on " + report.buildsOn() + ", which a restore needs too.");
        }
        if (report.lostBlobs() > 0) {
            lines.add("It lacks " + report.lostBlobs() + " blobs, which the home has lost.");
        }
        report.deleted().forEach(file -> lines.add("Deleted " + file + "."));
        return String.join("\n", lines);
    }
}
