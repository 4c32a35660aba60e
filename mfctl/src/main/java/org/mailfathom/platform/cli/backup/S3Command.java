package org.mailfathom.platform.cli.backup;

import java.io.Closeable;
import java.io.IOException;
import java.sql.SQLException;
import org.mailfathom.platform.blobs.S3BlobMover;
import org.mailfathom.platform.blobs.S3Directory;
import org.mailfathom.platform.cli.CommandException;
import org.mailfathom.platform.cli.HomeOption;
import org.mailfathom.platform.cli.ProgressReporter;
import org.mailfathom.platform.config.S3Settings;
import org.mailfathom.platform.config.Settings;
import org.mailfathom.platform.config.SettingsFile;
import org.mailfathom.platform.database.BackupLock;
import org.mailfathom.platform.database.Database;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** Moves a stopped home's large blobs into the bucket of {@code storage.s3}, or out of it. */
@Command(
        name = "s3",
        description = "Moves large blobs into the bucket of storage.s3, or out of it. Stop the server first.")
public final class S3Command {
    private interface Work {
        String run(Settings settings, S3Settings s3, Database database) throws IOException;
    }

    @Command(name = "upload", description = "Moves the large blobs from before storage.s3 was set into the bucket.")
    void upload(@Mixin HomeOption home) throws IOException, SQLException {
        onStoppedHome(home, (settings, s3, database) -> {
            try (var mover = new S3BlobMover(settings.home(), settings.database(), s3, database);
                    var progress = new ProgressReporter("upload", ProgressReporter.Unit.ITEMS)) {
                return "Moved " + mover.upload(progress::show) + " blobs into "
                        + s3.addressOf(S3Directory.of(database, settings.home()).name()) + "/.";
            }
        });
    }

    @Command(name = "download", description = "Moves all of this home's blobs out of the bucket.")
    void download(@Mixin HomeOption home) throws IOException, SQLException {
        onStoppedHome(home, (settings, s3, database) -> {
            try (var mover = new S3BlobMover(settings.home(), settings.database(), s3, database);
                    var progress = new ProgressReporter("download", ProgressReporter.Unit.ITEMS)) {
                return "Moved " + mover.download(progress::show)
                        + " blobs out of the bucket. Now take storage.s3 out of the configuration.";
            }
        });
    }

    @Command(
            name = "claim",
            description = "Says that the home or its database has moved, and that the original will never run again.")
    void claim(@Mixin HomeOption home) throws IOException, SQLException {
        onStoppedHome(
                home,
                (settings, s3, database) -> S3Directory.claim(database, settings.home())
                        ? s3.addressOf(S3Directory.of(database, settings.home()).name()) + "/ is now this home's."
                        : "This home has nothing in a bucket yet.");
    }

    private static void onStoppedHome(HomeOption option, Work work) throws IOException, SQLException {
        Settings settings = SettingsFile.readForClient(HomeOption.existing(option.home()));
        if (!(settings.storage().s3() instanceof S3Settings s3)) {
            throw new CommandException(
                    "The configuration has no storage.s3. docs/reference/deployment.md has its keys.");
        }
        try (HomeDatabaseAccess access = HomeDatabaseAccess.open(settings.home())) {
            if (access.isServed()) {
                throw new CommandException(
                        "A server is running on " + settings.home().directory() + ". Stop it first.");
            }
            Closeable alone = BackupLock.take(settings)
                    .orElseThrow(() -> new CommandException("A backup is running. Try again when it has ended."));
            try (alone) {
                System.out.println(work.run(settings, s3, access.database(settings)));
            }
        }
    }
}
