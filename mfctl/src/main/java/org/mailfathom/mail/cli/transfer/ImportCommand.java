package org.mailfathom.mail.cli.transfer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Joiner;
import com.google.common.collect.ImmutableMap;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.mailfathom.mail.cli.setup.AccountAccessOption;
import org.mailfathom.mail.config.AccountSettings;
import org.mailfathom.mail.config.MailSettings;
import org.mailfathom.mail.transfer.MailImport;
import org.mailfathom.mail.transfer.MailSourceFile;
import org.mailfathom.mail.transfer.MailSourceFinder;
import org.mailfathom.mail.transfer.MailTransfer;
import org.mailfathom.platform.cli.CommandException;
import org.mailfathom.platform.cli.HomeOption;
import org.mailfathom.platform.cli.InstallationPaths;
import org.mailfathom.platform.cli.JsonOption;
import org.mailfathom.platform.cli.ProgressReporter;
import org.mailfathom.platform.cli.TerminalPrompt;
import org.mailfathom.platform.cli.backup.HomeDatabaseAccess;
import org.mailfathom.platform.cli.server.HomeInitializer;
import org.mailfathom.platform.config.Home;
import org.mailfathom.platform.config.Settings;
import org.mailfathom.platform.config.SettingsFile;
import org.mailfathom.platform.core.Texts;
import org.mailfathom.platform.core.UntrustedTextCleaner;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Reads mail from files into a local account, which it adds to the configuration if it is new. */
@Command(
        name = "import",
        sortOptions = false,
        description =
                "Reads mbox, PST and OST files, Maildirs, and folders of .eml, .msg or .emlx into a local, read-only account. A second run adds only what is new.")
public final class ImportCommand implements Callable<Integer> {
    private static final int MAX_SKIPPED_SHOWN = 20;

    @Parameters(
            paramLabel = "PATH",
            arity = "1..*",
            description =
                    "A file, or a directory: a Maildir, an unpacked Takeout, a Thunderbird account's, or ~/Library/Mail.")
    List<Path> paths = new ArrayList<>();

    @Option(names = "--account", description = "The local account. Default: ${DEFAULT-VALUE}")
    String id = "imported";

    @Option(names = "--address", description = "For a new account: whose mail it is, so that searches know \"me\".")
    @Nullable
    String address;

    @Option(names = "--member", description = "For a new account. Default: the owner.")
    @Nullable
    String member;

    @Option(
            names = "--folder",
            description =
                    "Where the mail goes, in place of the file's or directory's name. A Takeout keeps its labels.")
    @Nullable
    String folder;

    @Mixin
    HomeOption homeOption;

    @Mixin
    AccountAccessOption grant;

    @Mixin
    JsonOption output;

    @Override
    public Integer call() throws IOException, SQLException {
        MailSourceFinder found = search();
        Home home = homeOption.home();
        new HomeInitializer(home).setUpIfNew();
        MailImport.Report report;
        boolean served;
        try (HomeDatabaseAccess local = HomeDatabaseAccess.open(home);
                var progress = new ProgressReporter("import", ProgressReporter.Unit.BYTES)) {
            AccountSettings account = account(home, local);
            long total = found.sources().stream()
                    .mapToLong(MailSourceFile::sizeBytes)
                    .sum();
            Closeable spool = MailTransfer.claimSpool(home, account.id());
            // java-libpst prints the bytes of a damaged table, which would spoil the report.
            PrintStream out = System.out;
            System.setOut(new PrintStream(OutputStream.nullOutputStream(), false, UTF_8));
            try (spool) {
                report = new MailImport(
                                MailTransferFactory.open(local, SettingsFile.readWithoutSecrets(home)),
                                home,
                                account,
                                done -> progress.show(done, total))
                        .run(found);
            } finally {
                System.setOut(out);
            }
            served = local.isServed();
        }
        output.print(report, () -> describe(report));
        if (!served) {
            System.err.println("The server indexes it at its next start: " + InstallationPaths.command() + " serve");
        }
        return report.skipped().stream().anyMatch(MailSourceFinder.SkippedFile::failed) ? 1 : 0;
    }

    /** Each path must hold mail, so that a wrong one changes nothing. */
    private MailSourceFinder search() throws IOException {
        var found = new MailSourceFinder();
        for (Path path : paths) {
            int sources = found.sources().size();
            int skipped = found.skipped().size();
            found.search(path, folder);
            if (found.sources().size() == sources) {
                throw new CommandException("No mail was found at " + path + ". Nothing was imported."
                        + listed(
                                found.skipped().subList(skipped, found.skipped().size())));
            }
        }
        return found;
    }

    private AccountSettings account(Home home, HomeDatabaseAccess local) throws IOException, SQLException {
        if (!SettingsFile.NAME.matcher(id).matches()
                || (address != null && !AccountSettings.ADDRESS.matcher(address).matches())) {
            throw new CommandException(
                    "--account takes 1 to 64 letters, digits, '.', '_' or '-', and --address a bare mail address.");
        }
        Settings settings = SettingsFile.readWithoutSecrets(home);
        AccountSettings known = MailSettings.of(settings).accounts().stream()
                .filter(account -> account.id().equalsIgnoreCase(id))
                .findAny()
                .orElse(null);
        if (known == null) {
            MailTransferFactory.open(local, settings).requireUnused(id);
            Map<String, Object> account = new LinkedHashMap<>(ImmutableMap.of("id", id, "local", true));
            Optional.ofNullable(address).ifPresent(given -> account.put("address", given));
            Optional.ofNullable(member).ifPresent(given -> account.put("member", given));
            grant.addAccount(home, account, new TerminalPrompt());
            System.err.println("Added the local account \"" + id + "\" to " + home.configuration() + ".");
            return MailSettings.of(SettingsFile.readWithoutSecrets(home)).account(id);
        }
        if (!known.isLocal()) {
            throw new CommandException(
                    "The account " + known.id() + " mirrors a mail server. Give --account the name of a new one.");
        }
        if ((member != null && !member.equalsIgnoreCase(known.member()))
                || (address != null && !known.ownAddresses().contains(Texts.addressKey(address)))) {
            throw new CommandException("The account " + known.id() + " has another address or member. Change it in "
                    + home.configuration() + ", or give --account the name of a new one.");
        }
        if (grant.isGiven()) {
            System.err.println("The account " + known.id() + " exists, so no key changes. Edit the key's accounts in "
                    + home.configuration() + ".");
        }
        return known;
    }

    private static String describe(MailImport.Report report) {
        return String.format(
                        Locale.ROOT,
                        "Read %,d mails into %s: %,d new, %,d there already",
                        report.read(),
                        report.account(),
                        report.added(),
                        report.alreadyThere())
                + (report.deleted() == 0 ? "" : ", " + report.deleted() + " left out as deleted")
                + (report.excluded() == 0 ? "" : ", " + report.excluded() + " left out by folders.exclude")
                + "."
                + (report.notMail().isEmpty()
                        ? ""
                        : "\nLeft out, since they are no mail: "
                                + Joiner.on(", ").withKeyValueSeparator(" ").join(report.notMail()) + ".")
                + (report.skipped().isEmpty() ? "" : "\nNot imported:" + listed(report.skipped()))
                + report.warnings().stream()
                        .map(warning -> "\nWarning: " + UntrustedTextCleaner.line(warning))
                        .collect(joining());
    }

    private static String listed(List<MailSourceFinder.SkippedFile> skipped) {
        return skipped.stream()
                        .limit(MAX_SKIPPED_SHOWN)
                        .map(one -> "\n  " + UntrustedTextCleaner.line(one.file() + ": " + one.reason()) + ".")
                        .collect(joining())
                + (skipped.size() > MAX_SKIPPED_SHOWN
                        ? "\n  And " + (skipped.size() - MAX_SKIPPED_SHOWN) + " more."
                        : "");
    }
}
