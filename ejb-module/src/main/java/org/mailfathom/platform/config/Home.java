package org.mailfathom.platform.config;

import static java.util.Objects.requireNonNullElse;

import java.nio.file.Path;

/** The directory that holds one server's configuration, secrets and data. */
public record Home(Path directory) {
    public static final String PROPERTY = "mailfathom.home";
    public static final String VARIABLE = "MAILFATHOM_HOME";

    public Home {
        directory = directory.toAbsolutePath().normalize();
        if (directory.toString().contains(";")) {
            throw new ConfigurationException("The home " + directory
                    + " has a ';' in its path, which the database cannot take. Choose another.");
        }
    }

    /** Returns the home that the system property or the environment names, or else the default. */
    public static Home ofThisProcess() {
        String named = System.getProperty(PROPERTY, System.getenv(VARIABLE));
        return new Home(named == null || named.isBlank() ? userDirectory().resolve(".mailfathom") : Path.of(named));
    }

    /** What {@code ~} means in the user's shell, which Java's own property does not follow. */
    public static Path userDirectory() {
        return Path.of(requireNonNullElse(System.getenv("HOME"), System.getProperty("user.home")));
    }

    public Path configuration() {
        return directory.resolve("mailfathom.yaml");
    }

    public Path secrets() {
        return directory.resolve("secrets");
    }

    public Path database() {
        return directory.resolve("database");
    }

    public Path blobs() {
        return directory.resolve("blobs");
    }

    /** Exists in an encrypted home on H2. */
    public Path dataKey() {
        return directory.resolve("data-key");
    }

    public Path index() {
        return directory.resolve("index");
    }

    /** The directory for sockets, locks and other files that only a running server needs. */
    public Path run() {
        return directory.resolve("run");
    }

    /** The socket on which a running server takes the requests of {@code mfctl}. */
    public Path socket() {
        return run().resolve("desk");
    }

    /** The database and the index as they were at one moment, while a backup reads them. */
    public Path snapshot() {
        return run().resolve("snapshot");
    }

    public Path backupLock() {
        return run().resolve("backup.lock");
    }
}
