package org.mailfathom.testing;

import static java.util.Objects.requireNonNull;
import static org.awaitility.Awaitility.await;

import com.github.davidmoten.aws.lw.client.Client;
import com.github.davidmoten.aws.lw.client.HttpMethod;
import com.github.davidmoten.aws.lw.client.Request;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.mailfathom.platform.core.DirectoryDeleter;

/** A private SeaweedFS on loopback, from the program that SEAWEEDFS_PROGRAM names. It lasts as long as this JVM. */
public final class S3Server {
    public static final String ACCESS_KEY = "the-access-key";
    public static final String SECRET_KEY = "the-secret-key";

    private static S3Server shared;

    private final int port = Ports.free();
    private final AtomicInteger buckets = new AtomicInteger();
    private final Client client = Client.s3()
            .region("us-east-1")
            .accessKey(ACCESS_KEY)
            .secretKey(SECRET_KEY)
            .build();
    private final Path directory = Files.createTempDirectory("seaweedfs");
    private final Process process;

    private S3Server() throws IOException {
        Files.writeString(directory.resolve("s3.json"), """
                {"identities": [{"name": "test", "credentials": [{"accessKey": "%s", "secretKey": "%s"}], "actions": ["Admin"]}]}""".formatted(ACCESS_KEY, SECRET_KEY));
        List<String> command = new ArrayList<>(List.of(
                requireNonNull(System.getenv("SEAWEEDFS_PROGRAM"), "SEAWEEDFS_PROGRAM is not set"),
                "server",
                "-dir=" + directory,
                "-ip=127.0.0.1",
                "-ip.bind=127.0.0.1",
                "-master.telemetry=false",
                "-master.volumeSizeLimitMB=64",
                "-volume.max=200",
                "-s3",
                "-s3.config=s3.json",
                "-s3.port=" + port,
                "-s3.port.grpc=" + Ports.free(),
                "-s3.port.iceberg=0"));
        for (String part : List.of("master", "volume", "filer")) {
            Collections.addAll(
                    command, "-" + part + ".port=" + Ports.free(), "-" + part + ".port.grpc=" + Ports.free());
        }
        process = new ProcessBuilder(command)
                .directory(directory.toFile())
                .redirectErrorStream(true)
                .redirectOutput(directory.resolve("output").toFile())
                .start();
        Runtime.getRuntime().addShutdownHook(new Thread(this::stop));
        await().atMost(Duration.ofMinutes(2)).until(() -> Ports.isOpen(port) || !process.isAlive());
        if (!process.isAlive()) {
            throw new IOException("SeaweedFS did not start: " + Files.readString(directory.resolve("output")));
        }
    }

    public static synchronized S3Server shared() throws IOException {
        shared = shared == null ? new S3Server() : shared;
        return shared;
    }

    public String newBucket() {
        String name = "test" + buckets.incrementAndGet();
        client.url(url() + "/" + name).method(HttpMethod.PUT).execute();
        return name;
    }

    /** Writes the two secrets into the home, and returns what stands under {@code storage}. */
    public String settingFor(Path home, String bucket) throws IOException {
        Files.writeString(home.resolve("s3-access"), ACCESS_KEY);
        Files.writeString(home.resolve("s3-secret"), SECRET_KEY);
        return "s3: {endpoint: '%s', bucket: %s, accessKey: 'file:s3-access', secretKey: 'file:s3-secret'}"
                .formatted(url(), bucket);
    }

    public List<String> keysIn(String bucket) {
        return keys(client.url(url() + "/" + bucket).query("list-type", "2"), "Contents");
    }

    /** The keys whose uploads in parts have not ended. */
    public List<String> uploadsIn(String bucket) {
        return keys(client.url(url() + "/" + bucket).query("uploads", ""), "Upload");
    }

    private static List<String> keys(Request listing, String element) {
        return listing.responseAsXml().childrenWithName(element).stream()
                .map(entry -> entry.content("Key"))
                .toList();
    }

    private String url() {
        return "http://127.0.0.1:" + port;
    }

    private void stop() {
        process.destroyForcibly().onExit().join();
        try {
            DirectoryDeleter.delete(directory);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
