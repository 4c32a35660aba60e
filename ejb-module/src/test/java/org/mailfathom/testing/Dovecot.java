package org.mailfathom.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.Properties;
import org.mailfathom.kernel.Directories;

/** A private Dovecot on loopback, with one user, STARTTLS and TLS. Its certificate is its own, and names localhost. */
public final class Dovecot implements AutoCloseable {
    public static final String USER = "ann";
    public static final String PASSWORD = "zażółć gęślą";

    private static final boolean ROOT = System.getProperty("user.name").equals("root");

    public final int port = Ports.free();
    public final int tlsPort = Ports.free();

    private final Path directory;
    private final Process process;

    /** With capabilities given, it advertises no others. */
    public Dovecot(String capabilities) throws IOException, InterruptedException {
        // Not a test's own directory: under root, Dovecot's unprivileged processes have to get in.
        directory = Files.createTempDirectory(Path.of("/tmp"), "dovecot");
        Files.setPosixFilePermissions(directory, PosixFilePermissions.fromString("rwxr-xr-x"));
        Files.setPosixFilePermissions(
                Files.createDirectory(directory.resolve("mail")), PosixFilePermissions.fromString("rwxrwxrwx"));
        run(
                "openssl",
                "req",
                "-x509",
                "-newkey",
                "ec",
                "-pkeyopt",
                "ec_paramgen_curve:P-256",
                "-nodes",
                "-days",
                "2",
                "-subj",
                "/CN=localhost",
                "-addext",
                "subjectAltName=DNS:localhost",
                "-keyout",
                "key.pem",
                "-out",
                "certificate.pem");
        String owner = ROOT ? "nobody" : System.getProperty("user.name");
        String group = run("id", "-gn", owner);
        Files.writeString(directory.resolve("users"), USER + ":{PLAIN}" + PASSWORD + "\n");
        Files.writeString(directory.resolve("dovecot.conf"), """
                base_dir = %1$s/run
                state_dir = %1$s/state
                log_path = %1$s/log
                protocols = imap
                listen = 127.0.0.1
                ssl_cert = <%1$s/certificate.pem
                ssl_key = <%1$s/key.pem
                imap_capability = %6$s
                mail_location = maildir:%1$s/mail/%%u
                mail_fsync = never
                first_valid_uid = 1
                default_login_user = %7$s
                default_internal_user = %8$s
                default_internal_group = %9$s
                passdb {
                  driver = passwd-file
                  args = %1$s/users
                }
                userdb {
                  driver = static
                  args = uid=%2$s gid=%3$s
                }
                namespace inbox {
                  inbox = yes
                  separator = /
                }
                service anvil {
                  chroot =
                }
                service imap-login {
                  chroot =
                  inet_listener imap {
                    port = %4$d
                  }
                  inet_listener imaps {
                    port = %5$d
                  }
                }
                """.formatted(
                        directory,
                        owner,
                        group,
                        port,
                        tlsPort,
                        capabilities,
                        ROOT ? "dovenull" : owner,
                        ROOT ? "dovecot" : owner,
                        ROOT ? "dovecot" : group));
        String program = Files.isExecutable(Path.of("/usr/sbin/dovecot")) ? "/usr/sbin/dovecot" : "dovecot";
        process = new ProcessBuilder(program, "-F", "-c", directory + "/dovecot.conf")
                .redirectErrorStream(true)
                .redirectOutput(directory.resolve("output").toFile())
                .start();
        await().atMost(Duration.ofSeconds(30)).until(() -> !process.isAlive() || Ports.isOpen(port));
        assertThat(process.isAlive())
                .as(Files.readString(directory.resolve("output")))
                .isTrue();
    }

    public Path certificate() {
        return directory.resolve("certificate.pem");
    }

    /** The owner's own mail client. */
    public jakarta.mail.Store client() throws jakarta.mail.MessagingException {
        jakarta.mail.Store store =
                jakarta.mail.Session.getInstance(new Properties()).getStore("imap");
        store.connect("127.0.0.1", port, USER, PASSWORD);
        return store;
    }

    private String run(String... command) throws IOException, InterruptedException {
        Process program = new ProcessBuilder(command)
                .directory(directory.toFile())
                .redirectErrorStream(true)
                .start();
        String output = new String(program.getInputStream().readAllBytes(), UTF_8).strip();
        assertThat(program.waitFor()).as(output).isZero();
        return output;
    }

    @Override
    public void close() throws IOException {
        process.destroy();
        process.onExit().join();
        await().ignoreExceptions().until(() -> {
            Directories.delete(directory);
            return true;
        });
    }
}
