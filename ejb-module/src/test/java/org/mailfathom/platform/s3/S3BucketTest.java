package org.mailfathom.platform.s3;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.mailfathom.platform.config.Home;
import org.mailfathom.platform.config.S3Settings;
import org.mailfathom.platform.config.SettingsFile;

/** The settings of a bucket, and the faults that a real server cannot be made to show. */
class S3BucketTest {
    private record Answer(int status, String body) {}

    private static final Answer HANG_UP = new Answer(0, "");

    private final Queue<Answer> answers = new ConcurrentLinkedQueue<>();
    private final List<String> requests = new CopyOnWriteArrayList<>();
    private HttpServer server;

    @TempDir
    Path home;

    @BeforeEach
    void start() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            requests.add(exchange.getRequestMethod() + " " + exchange.getRequestURI() + " "
                    + exchange.getRequestBody().readAllBytes().length);
            Answer answer = answers.remove();
            try (exchange) {
                if (!answer.equals(HANG_UP)) {
                    exchange.getResponseHeaders().add("ETag", "\"tag\"");
                    exchange.sendResponseHeaders(answer.status(), 0);
                    exchange.getResponseBody().write(answer.body().getBytes(UTF_8));
                }
            }
        });
        server.start();
    }

    @AfterEach
    void stop() {
        server.stop(0);
    }

    @Test
    void passingFailuresAreRepeatedEvenInTheBodyOfASuccess() throws IOException {
        Answer ok = new Answer(200, "");
        Collections.addAll(
                answers,
                HANG_UP,
                new Answer(200, "<Result><UploadId>u</UploadId></Result>"),
                error(500, "InternalError"),
                ok,
                ok,
                error(200, "InternalError"),
                new Answer(200, "<Result><Key>k</Key></Result>"));
        List<String> told = new ArrayList<>();
        try (var bucket = new S3Bucket(standIn());
                OutputStream out = bucket.create("k", told::add, () -> told.add("whole"))) {
            out.write(new byte[S3Bucket.PART_BYTES + 1]);
        }

        assertThat(told).containsExactly("u", "whole");
        assertThat(answers).isEmpty();
        assertThat(requests.subList(2, 5))
                .containsExactly(
                        "PUT /mail/mailfathom/k?partNumber=1&uploadId=u 5242880",
                        "PUT /mail/mailfathom/k?partNumber=1&uploadId=u 5242880",
                        "PUT /mail/mailfathom/k?partNumber=2&uploadId=u 1");
    }

    @Test
    void aLastingFailureIsNotRepeatedAndNamesItsSetting() throws IOException {
        Collections.addAll(
                answers,
                error(400, "AuthorizationHeaderMalformed"),
                new Answer(404, "<html><p>Not found"),
                new Answer(200, "Welcome"));

        assertThat(S3Bucket.checkConnection(standIn()).orElseThrow()).contains("storage.s3.region");
        assertThat(S3Bucket.checkConnection(standIn()).orElseThrow()).contains("404", "storage.s3.endpoint");
        assertThat(S3Bucket.checkConnection(standIn()).orElseThrow()).contains("does not list the bucket");
        assertThat(requests).hasSize(3);
    }

    @Test
    void theSettingsGiveTheBucketsUrlOrNameTheirFault() throws IOException {
        S3Settings amazon = read(
                "endpoint: 'https://s3.eu-central-1.amazonaws.com:443/', bucket: mail, prefix: /a/b/, pathStyle: false");
        assertThat(List.of(amazon.bucketUrl(), amazon.region(), amazon.addressOf("k")))
                .containsExactly("https://mail.s3.eu-central-1.amazonaws.com", "eu-central-1", "s3://mail/a/b/k");

        Map.of(
                        "bucket: mail",
                        "storage.s3.endpoint is missing",
                        "endpoint: 'http://s3.example.org', bucket: mail",
                        "in the clear",
                        "endpoint: 's3.example.org', bucket: mail",
                        "is not a URL",
                        "endpoint: 'https://s3.example.org/mail', bucket: mail",
                        "may have no path",
                        "endpoint: 'https://s3.example.org', bucket: 's3://mail'",
                        "Give the name alone",
                        "endpoint: 'https://s3.example.org', bucket: mail, prefix: a/../b",
                        "with slashes between them",
                        "endpoint: 'http://127.0.0.1:1', bucket: mail, pathStyle: no",
                        "must be true")
                .forEach((keys, fault) -> assertThatThrownBy(() -> read(keys)).hasMessageContaining(fault));
    }

    private static Answer error(int status, String code) {
        return new Answer(status, "<?xml version=\"1.0\"?>\n<Error><Code>" + code + "</Code></Error>");
    }

    private S3Settings standIn() throws IOException {
        return read("endpoint: 'http://127.0.0.1:" + server.getAddress().getPort() + "', bucket: mail");
    }

    private S3Settings read(String keys) throws IOException {
        Files.writeString(home.resolve("key"), "a key");
        Files.writeString(
                new Home(home).configuration(),
                "storage: {s3: {" + keys + ", accessKey: 'file:key', secretKey: 'file:key'}}");
        return SettingsFile.storageOf(new Home(home)).s3();
    }
}
