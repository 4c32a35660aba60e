package org.mailfathom.platform.cli.encryption;

import com.google.auto.service.AutoService;
import com.google.common.collect.Streams;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.ServiceLoader;
import java.util.stream.Stream;
import org.mailfathom.platform.cli.setup.DoctorCheck;
import org.mailfathom.platform.cli.setup.DoctorFinding;
import org.mailfathom.platform.cli.setup.DoctorReport;
import org.mailfathom.platform.config.ConfigurationException;
import org.mailfathom.platform.config.SecretReference;
import org.mailfathom.platform.config.Settings;
import org.mailfathom.platform.database.HomeEncryption;
import picocli.CommandLine.Command;

/** Tells {@code mfctl doctor} whether the home is encrypted, and what a copy of it would still give away. */
@AutoService(DoctorCheck.class)
@Command
public final class EncryptionCheck implements DoctorCheck {
    private static final String SUBJECT = "encryption";

    @Override
    public void run(Settings settings, DoctorReport report) {
        try {
            HomeEncryption.of(settings);
        } catch (ConfigurationException fault) {
            if (report.findings().stream()
                    .noneMatch(finding -> finding.failed() && finding.subject().equals("database"))) {
                report.add(DoctorFinding.fail(
                        SUBJECT, String.valueOf(fault.getMessage()), "Until then, the server does not start."));
            }
            return;
        }
        if (settings.storage().encryptionKey() instanceof SecretReference key) {
            report.add(DoctorFinding.ok(SUBJECT, "the data is encrypted, and " + key.reference() + " opens it"));
            gapsOf(settings).forEach(report::add);
        }
    }

    @Override
    public Stream<SecretReference> secrets(Settings settings) {
        return Stream.ofNullable(settings.storage().encryptionKey());
    }

    /** For an encrypted home. */
    static List<DoctorFinding> gapsOf(Settings settings) {
        List<DoctorFinding> gaps = new ArrayList<>();
        Path home = settings.home().directory();
        List<String> logins = Streams.stream(ServiceLoader.load(DoctorCheck.class))
                .flatMap(check -> check.secrets(settings))
                .filter(secret -> secret.reference().startsWith("file:"))
                .flatMap(secret -> secret.file().stream())
                .map(Path::normalize)
                .filter(file -> file.startsWith(home))
                .map(file -> home.relativize(file).toString())
                .distinct()
                .toList();
        if (!logins.isEmpty()) {
            gaps.add(DoctorFinding.warn(
                    SUBJECT,
                    "a copy of the home holds these logins to other servers, unencrypted: " + String.join(", ", logins),
                    "Move them to where the key is kept, and change their references in the configuration."));
        }
        if (settings.database() != null) {
            gaps.add(DoctorFinding.warn(
                    SUBJECT,
                    "in PostgreSQL, only the blobs are encrypted, and not rows such as notes and contacts",
                    "Encrypt the disk of that server."));
            Stream.of(settings.home().database(), settings.home().blobs())
                    .filter(Files::exists)
                    .forEach(left -> gaps.add(DoctorFinding.warn(
                            SUBJECT,
                            left + " is from before PostgreSQL, and was left as it is",
                            "Delete it, if you no longer need it.")));
        }
        if (settings.search().opensearch() != null) {
            gaps.add(DoctorFinding.warn(
                    SUBJECT,
                    "the index in OpenSearch holds every word, and is not encrypted",
                    "Encrypt the disks of that cluster."));
        }
        return gaps;
    }
}
