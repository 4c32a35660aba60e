package org.mailfathom.benchmark;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;

/** A member who has signed in to the console of a {@link BenchmarkServer}, with its key as their password. */
final class ConsoleVisit implements AutoCloseable {
    private final HttpClient browser =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final String origin;
    private final String cookie;

    ConsoleVisit(BenchmarkServer server, String member) throws IOException, InterruptedException {
        origin = "http://127.0.0.1:" + server.port;
        cookie = browser.send(
                        HttpRequest.newBuilder(URI.create(origin + "/signin"))
                                .headers("Content-Type", "application/x-www-form-urlencoded", "Origin", origin)
                                .POST(HttpRequest.BodyPublishers.ofString(
                                        "name=" + member + "&password=" + BenchmarkServer.KEY))
                                .build(),
                        HttpResponse.BodyHandlers.discarding())
                .headers()
                .firstValue("Set-Cookie")
                .orElseThrow(() -> new IOException(member + " could not sign in."))
                .replaceFirst(";.*", "");
    }

    void open(String path) throws IOException, InterruptedException {
        int status = browser.send(
                        HttpRequest.newBuilder(URI.create(origin + path))
                                .header("Cookie", cookie)
                                .build(),
                        HttpResponse.BodyHandlers.discarding())
                .statusCode();
        if (status != 200) {
            throw new IOException(path + " answered " + status + ".");
        }
    }

    @Override
    public void close() {
        browser.close();
    }
}
