package org.mailfathom.platform.cli.encryption;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNull;

import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.mailfathom.platform.cli.CommandException;
import org.mailfathom.platform.cli.HomeOption;
import org.mailfathom.platform.cli.InstallationPaths;
import org.mailfathom.platform.cli.ProgressReporter;
import org.mailfathom.platform.cli.backup.AtomicOutputFile;
import org.mailfathom.platform.cli.backup.HomeDatabaseAccess;
import org.mailfathom.platform.cli.server.HomeInitializer;
import org.mailfathom.platform.cli.server.HomeLock;
import org.mailfathom.platform.config.DatabaseSettings;
import org.mailfathom.platform.config.EncryptionKeySetting;
import org.mailfathom.platform.config.Home;
import org.mailfathom.platform.config.SecretReference;
import org.mailfathom.platform.config.Settings;
import org.mailfathom.platform.config.SettingsWriter;
import org.mailfathom.platform.control.ControlSocketClient;
import org.mailfathom.platform.core.DurableFiles;
import org.mailfathom.platform.database.BackupLock;
import org.mailfathom.platform.database.DataKeyStore;
import org.mailfathom.platform.database.DatabaseLock;
import org.mailfathom.platform.database.HomeEncryption;
import org.mailfathom.platform.encryption.DataKey;
import org.mailfathom.platform.encryption.EncryptionKey;
import org.mailfathom.platform.encryption.WrappedDataKey;
import org.mailfathom.platform.maintenance.EncryptionConversion;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Makes a key, encrypts and decrypts a stopped home, and changes its key. */
@Command(
        name = "encryption",
        description = "Encrypts the data of a stopped home, under a key that is kept outside it.",
        subcommands = {
            EncryptionCommand.CreateKey.class,
            EncryptionCommand.Enable.class,
            EncryptionCommand.ChangeKey.class,
            EncryptionCommand.Disable.class
        })
public final class EncryptionCommand {
    private static final String KEY_FORMS = "The key's file, or env:NAME or systemd-credential:NAME.";

    private EncryptionCommand() {}

    @Command(name = "create-key", description = "Writes a new random key into a file that only you can read.")
    static final class CreateKey implements Callable<Integer> {
        @Parameters(paramLabel = "FILE", description = "A new file outside the home, best on another disk.")
        Path file = Path.of("");

        @Mixin
        HomeOption homeOption;

        @Override
        public Integer call() throws IOException {
            EncryptionKey.requireOutside(file, homeOption.home());
            Path written;
            try (var key = new AtomicOutputFile(file)) {
                try (OutputStream out = key.open()) {
                    out.write((EncryptionKey.generate() + "\n").getBytes(US_ASCII));
                }
                written = key.commit();
            }
            DurableFiles.syncDirectoryOf(written);
            System.out.println("Wrote a new key to " + written
                    + ". Keep a copy in a safe place: without it, nobody can open the data or a backup of it.");
            return 0;
        }
    }

    /** Keeps servers, backups and other commands away from the home while it works. */
    abstract static class OnStoppedHome implements Callable<Integer> {
        @Mixin
        HomeOption homeOption;

        /** Returns what is to be printed. */
        abstract String run(Settings settings, EncryptionKeySetting setting) throws IOException, SQLException;

        @Override
        public Integer call() throws IOException, SQLException {
            Settings settings = HomeOption.settingsOf(homeOption.home());
            Home home = settings.home();
            HomeDatabaseAccess.requireOwnedByUser(home);
            try (HomeLock unusedHomeLock = HomeLock.take(home)
                            .filter(taken -> !new ControlSocketClient(home).isServed())
                            .orElseThrow(() -> inUse(home));
                    Closeable unusedBackupLock = BackupLock.take(settings).orElseThrow(() -> inUse(home));
                    DatabaseLock unusedDatabaseLock = settings.database() instanceof DatabaseSettings postgres
                            ? DatabaseLock.take(postgres)
                            : null) {
                System.out.println(run(settings, new EncryptionKeySetting(home)));
            }
            return 0;
        }

        private static CommandException inUse(Home home) {
            return new CommandException(
                    "A server or another command is running on " + home.directory() + ". Stop it, and run this again.");
        }
    }

    /** What encrypting and decrypting have in common. */
    abstract static class Converting extends OnStoppedHome {
        @Option(
                names = "--allow-lost-blobs",
                description = "Finish on a damaged home, which lacks blobs that its rows name.")
        boolean allowLostBlobs;
    }

    @Command(name = "enable", description = "Encrypts the data. If it is interrupted, run it again.")
    static final class Enable extends Converting {
        @Option(names = "--key", paramLabel = "KEY", description = KEY_FORMS + " Default: storage.encryptionKey.")
        @Nullable
        String key;

        @Override
        public Integer call() throws IOException, SQLException {
            if (key != null) {
                EncryptionKey.read(new EncryptionKeySetting(homeOption.home()).parse(key));
                new HomeInitializer(homeOption.home()).setUpIfNew();
            }
            return super.call();
        }

        @Override
        String run(Settings settings, EncryptionKeySetting setting) throws IOException, SQLException {
            SecretReference configured = settings.storage().encryptionKey();
            SecretReference chosen = key != null ? setting.parse(key) : configured;
            if (chosen == null) {
                throw new CommandException("Name the key with --key. To make one, run: " + InstallationPaths.command()
                        + " encryption create-key FILE");
            }
            EncryptionKey operatorKey = EncryptionKey.read(chosen);
            Optional<WrappedDataKey> stored = new DataKeyStore(settings).read();
            if (stored.isEmpty()) {
                HomeInitializer.requireKnownDatabase(settings);
            } else if (stored.get().unwrap(operatorKey).isEmpty()) {
                throw new CommandException("The data is already encrypted with another key than " + chosen.reference()
                        + ". To change it, run: " + InstallationPaths.command() + " encryption change-key");
            }
            if (!chosen.equals(configured)) {
                if (EncryptionKeySetting.isOverridden()) {
                    throw new CommandException(EncryptionKeySetting.VARIABLE
                            + " names another key than --key does. Give only one of them.");
                }
                setting.set(chosen);
            }
            Settings withKey = HomeOption.settingsOf(settings.home());
            boolean changed;
            try (var progress = new ProgressReporter("encrypt", ProgressReporter.Unit.ITEMS)) {
                changed = new EncryptionConversion(withKey, allowLostBlobs, progress::show).encrypt();
            }
            List<String> lines = new ArrayList<>();
            lines.add("The data of " + settings.home().directory() + " is " + (changed ? "now" : "already")
                    + " encrypted, with the key " + chosen.reference()
                    + ". Earlier backups, and the disk's free blocks, still hold what they held.");
            EncryptionCheck.gapsOf(withKey).forEach(gap -> lines.add("Note: " + gap.detail() + ". " + gap.remedy()));
            return String.join("\n", lines);
        }
    }

    @Command(name = "change-key", description = "Replaces the key, in a moment. If it is interrupted, run it again.")
    static final class ChangeKey extends OnStoppedHome {
        @Option(names = "--new-key", required = true, paramLabel = "KEY", description = KEY_FORMS)
        String newKey = "";

        /** While the configuration is edited, both keys open the data, so a kill leaves it open to the one that is named. */
        @Override
        String run(Settings settings, EncryptionKeySetting setting) throws IOException {
            var store = new DataKeyStore(settings);
            WrappedDataKey stored = store.read()
                    .orElseThrow(() -> new CommandException(
                            "The data is not encrypted. Run: " + InstallationPaths.command() + " encryption enable"));
            SecretReference old = settings.storage().encryptionKey();
            SecretReference chosen = setting.parse(newKey);
            EncryptionKey next = EncryptionKey.read(chosen);
            Optional<DataKey> openedByNext = stored.unwrap(next);
            DataKey dataKey = openedByNext.orElseGet(() -> HomeEncryption.open(stored, old));
            if (!chosen.equals(old) && !EncryptionKeySetting.isOverridden()) {
                SettingsWriter.writableFile(settings.home());
                if (openedByNext.isEmpty()) {
                    store.write(
                            WrappedDataKey.of(dataKey, stored.state(), EncryptionKey.read(requireNonNull(old)), next));
                }
                setting.set(chosen);
            }
            store.write(WrappedDataKey.of(dataKey, stored.state(), next));
            return "Only the key " + chosen.reference() + " opens the data now. Keep the old one for earlier backups."
                    + (EncryptionKeySetting.isOverridden()
                            ? " The configuration is as it was, since " + EncryptionKeySetting.VARIABLE
                                    + " is set: give the server the new key yourself."
                            : "");
        }
    }

    @Command(name = "disable", description = "Decrypts the data. If it is interrupted, run it again.")
    static final class Disable extends Converting {
        @Override
        String run(Settings settings, EncryptionKeySetting setting) throws IOException, SQLException {
            boolean named = settings.storage().encryptionKey() != null;
            if (new DataKeyStore(settings)
                    .read()
                    .filter(stored -> stored.state() == WrappedDataKey.State.ENCRYPTED)
                    .isPresent()) {
                HomeInitializer.requireKnownDatabase(settings);
            }
            boolean changed;
            try (var progress = new ProgressReporter("decrypt", ProgressReporter.Unit.ITEMS)) {
                changed = new EncryptionConversion(settings, allowLostBlobs, progress::show).decrypt();
            }
            System.out.println("The data of " + settings.home().directory() + " is " + (changed ? "no longer" : "not")
                    + " encrypted.");
            if (EncryptionKeySetting.isOverridden()) {
                return "Before the next start, unset " + EncryptionKeySetting.VARIABLE
                        + ", and remove any storage.encryptionKey from the configuration.";
            }
            if (named) {
                setting.remove();
            }
            return "The configuration names no key. Keep it for any backup that was made with it.";
        }
    }
}
