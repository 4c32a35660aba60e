package org.mailfathom.platform.cli.backup;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.mailfathom.platform.cli.CommandException;
import org.mailfathom.platform.cli.HomeOption;
import org.mailfathom.platform.cli.JsonOption;
import org.mailfathom.platform.cli.ProgressReporter;
import org.mailfathom.platform.config.EncryptionKeySetting;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Makes a home from a backup. */
@Command(name = "restore", description = "Unpacks a backup into an empty home. Nothing that was pending in it is sent.")
public final class RestoreCommand implements Callable<Integer> {
    record CheckReport(String file, Instant createdAt, int backups, int blobs, int lostBlobs) {}

    @Parameters(paramLabel = "FILE", description = "From: backup. Of a directory, its newest backup.")
    Path source = Path.of("");

    @Option(
            names = "--database-url",
            paramLabel = "URL",
            description =
                    "Restore into this empty PostgreSQL database. Default: the kind and the URL that the backup's configuration has.")
    @Nullable
    String url;

    @Option(names = "--database-username", paramLabel = "NAME", description = "The login there.")
    @Nullable
    String username;

    @Option(
            names = "--database-password",
            paramLabel = "REFERENCE",
            description = "Where its password is: env:NAME, or file: and a whole path.")
    @Nullable
    String password;

    @Option(names = "--h2", description = "Restore into H2 in the home, whatever the backup was made from.")
    boolean h2;

    @Option(
            names = "--no-s3",
            description = "Keep large blobs with the others, even if the backup's configuration has storage.s3.")
    boolean withoutS3;

    @Option(
            names = "--encryption-key",
            paramLabel = "KEY",
            description =
                    "For an encrypted home: its key's file, env:NAME or systemd-credential:NAME. Default: what the backup's configuration names.")
    @Nullable
    String encryptionKey;

    @Option(
            names = "--check",
            description = "Only read the backup and those that it builds on, and say whether they are whole.")
    boolean check;

    @Mixin
    PassphraseOption passphrase;

    @Mixin
    HomeOption homeOption;

    @Mixin
    JsonOption output;

    @Override
    public Integer call() throws IOException, SQLException {
        Path file = Files.isDirectory(source)
                ? new BackupDirectory(source)
                        .newest()
                        .orElseThrow(() -> new CommandException(
                                "mfctl has named no backup in " + source + ". Give the backup's file."))
                : source;
        if (!Files.isRegularFile(file)) {
            throw new CommandException("There is no file " + file + ".");
        }
        if (check) {
            CheckReport report = check(chainOf(file));
            output.print(report, () -> describe(report));
            return 0;
        }
        BackupRestorer.Report report;
        try (var progress = new ProgressReporter("restore", ProgressReporter.Unit.BYTES)) {
            var backupRestorer = new BackupRestorer(homeOption.home(), progress, database(), withoutS3);
            backupRestorer.requireEmptyHome();
            report = backupRestorer.restore(
                    chainOf(file),
                    encryptionKey == null ? null : new EncryptionKeySetting(homeOption.home()).parse(encryptionKey));
        } catch (CommandException refused) {
            throw new CommandException(refused.exit(), refused.getMessage() + " Nothing was restored.");
        }
        output.print(report, () -> describe(report));
        return 0;
    }

    private BackupChain chainOf(Path file) throws IOException {
        return new BackupChain(
                file, BackupEncryption.isEncrypted(file) ? new BackupEncryption(passphrase.read()) : null);
    }

    private static CheckReport check(BackupChain chain) throws IOException {
        try (var progress = new ProgressReporter("check", ProgressReporter.Unit.BYTES)) {
            BackupChain.Contents contents = chain.check(null, progress);
            return new CheckReport(
                    chain.file().toString(),
                    chain.manifest().createdAt(),
                    contents.backups(),
                    contents.blobs(),
                    contents.lostBlobs());
        }
    }

    private @Nullable Map<String, String> database() {
        Map<String, String> keys = new LinkedHashMap<>();
        Optional.ofNullable(url).ifPresent(value -> keys.put("url", value));
        Optional.ofNullable(username).ifPresent(value -> keys.put("username", value));
        Optional.ofNullable(password).ifPresent(value -> keys.put("password", value));
        if (!keys.isEmpty() && (h2 || url == null)) {
            throw new CommandException("Give either --h2, or --database-url with its login.");
        }
        return h2 || url != null ? keys : null;
    }

    private static String describe(CheckReport report) {
        return report.file() + ", of " + report.createdAt() + ", is whole"
                + (report.backups() > 1 ? ", and so is its chain of " + report.backups() + " backups." : ".")
                + (report.lostBlobs() > 0
                        ? " It lacks " + report.lostBlobs() + " blobs, which the home had lost."
                        : "");
    }

    private static String describe(BackupRestorer.Report report) {
        String contents =
                report.apps().stream().map(BackupParticipant.Summary::contents).collect(joining(", "));
        List<String> lines = new ArrayList<>();
        lines.add("Restored " + contents + " into " + report.home() + ", as of " + report.createdAt() + ".");
        report.apps().forEach(app -> lines.addAll(app.notices()));
        if (report.lostBlobs() > 0) {
            lines.add(report.lostBlobs() + " blobs are missing, since the home had lost them before the backup.");
        }
        if (report.staleActions() > 0) {
            lines.add(report.staleActions() + " other requests were pending, and are now stale.");
        }
        lines.add("Keys and grants are as they were then: revoke again what you have revoked since.");
        return String.join("\n", lines);
    }
}
