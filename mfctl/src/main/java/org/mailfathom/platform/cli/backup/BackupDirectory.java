package org.mailfathom.platform.cli.backup;

import com.google.common.collect.Comparators;
import com.google.common.collect.Streams;
import com.google.common.io.MoreFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A directory of one home's backups, which are named by their time and kind. Each incremental one builds on the one before it, so
 * the names alone tell the chains apart. Files with other names are never touched.
 */
record BackupDirectory(Path directory) {
    private static final Pattern NAME =
            Pattern.compile("mailfathom-(\\d{4}-\\d\\d-\\d\\dT\\d{6}Z)-(full|incremental)\\.(tar\\.zst|enc)");
    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HHmmss'Z'", Locale.ROOT).withZone(ZoneOffset.UTC);

    private record Backup(Path file, Instant time, boolean full) {}

    static boolean hasNameOfBackup(Path file) {
        return NAME.matcher(String.valueOf(file.getFileName())).matches();
    }

    Optional<Path> newest() throws IOException {
        return Streams.findLast(backups().stream()).map(Backup::file);
    }

    /** The name sorts after all others, even if the clock has been set back. */
    Path next(Instant now, boolean full, boolean encrypted) throws IOException {
        Instant time =
                backups().stream().map(backup -> backup.time().plusSeconds(1)).reduce(now, Comparators::max);
        return directory.resolve("mailfathom-" + TIME.format(time) + (full ? "-full" : "-incremental")
                + (encrypted ? ".enc" : ".tar.zst"));
    }

    /** Deletes each chain that ended longer than that before the newest backup. Returns the deleted files. */
    List<Path> deleteChainsOlderThan(Duration age) throws IOException {
        List<Backup> backups = backups();
        Instant time = backups.getLast().time().minus(age);
        int firstKept = 0;
        for (int at = 1; at < backups.size() && backups.get(at - 1).time().isBefore(time); at++) {
            firstKept = backups.get(at).full() ? at : firstKept;
        }
        // The later ones go first, so that an interruption leaves whole chains.
        List<Path> old = backups.subList(0, firstKept).reversed().stream()
                .map(Backup::file)
                .toList();
        for (Path file : old) {
            Files.delete(file);
        }
        return old;
    }

    private List<Backup> backups() throws IOException {
        List<Backup> backups = new ArrayList<>();
        for (Path file : MoreFiles.listFiles(directory)) {
            Matcher name = NAME.matcher(String.valueOf(file.getFileName()));
            if (name.matches()) {
                backups.add(new Backup(
                        file,
                        TIME.parse(name.group(1), Instant::from),
                        name.group(2).equals("full")));
            }
        }
        backups.sort(Comparator.comparing(Backup::time));
        return backups;
    }
}
