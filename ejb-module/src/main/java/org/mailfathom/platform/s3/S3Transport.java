package org.mailfathom.platform.s3;

import com.github.davidmoten.aws.lw.client.Client;
import com.github.davidmoten.aws.lw.client.HttpMethod;
import com.github.davidmoten.aws.lw.client.MaxAttemptsExceededException;
import com.github.davidmoten.aws.lw.client.Request;
import com.github.davidmoten.aws.lw.client.Response;
import com.github.davidmoten.aws.lw.client.ResponseInputStream;
import com.github.davidmoten.aws.lw.client.xml.XmlElement;
import com.github.davidmoten.aws.lw.client.xml.XmlParseException;
import com.google.common.base.Throwables;
import com.google.common.collect.Maps;
import com.google.common.util.concurrent.Uninterruptibles;
import java.io.ByteArrayInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.mailfathom.platform.config.S3Settings;
import org.mailfathom.platform.core.Backoff;
import org.mailfathom.platform.http.OutboundHttpClient;
import org.mailfathom.platform.http.OutboundRequest;
import org.mailfathom.platform.http.OutboundResponse;

/** Signs the requests to one bucket, sends them through our HTTP client, and repeats those that fail for a passing reason. */
final class S3Transport implements Closeable {
    private static final int ATTEMPTS = 4;
    private static final Backoff BACKOFF = new Backoff(Duration.ofMillis(100), 4, Duration.ofSeconds(2));
    private static final Duration SILENCE_TIMEOUT = Duration.ofSeconds(20);
    private static final Duration SENDING_TIMEOUT = Duration.ofMinutes(2);
    private static final int CONNECTIONS = 32;
    private static final Set<Integer> PASSING_STATUSES = Set.of(408, 429, 500, 502, 503, 504);
    private static final Set<String> PASSING_CODES = Set.of("InternalError", "SlowDown", "RequestTimeout");

    private final S3Settings settings;
    private final OutboundHttpClient http;

    S3Transport(S3Settings settings) {
        this.settings = settings;
        this.http = OutboundHttpClient.pooled(settings.trustedCertificate(), CONNECTIONS);
    }

    /**
     * Returns a success, or else a response with one of the expected error codes.
     *
     * @param details adds the query, headers and body
     */
    Response send(HttpMethod method, String key, UnaryOperator<Request> details, String... expectedCodes)
            throws S3Exception {
        for (int attempt = 1; ; attempt++) {
            try {
                Response response = details.apply(
                                signer().url(settings.bucketUrl() + "/" + key).method(method))
                        .response();
                // The completion of an upload reports its failure in the body of a 200.
                String code = response.isOk() && method != HttpMethod.POST ? "" : errorCodeOf(response);
                if ((response.isOk() && code.isEmpty())
                        || List.of(expectedCodes).contains(code)) {
                    return response;
                }
                if (attempt == ATTEMPTS
                        || !(PASSING_STATUSES.contains(response.statusCode()) || PASSING_CODES.contains(code))) {
                    throw refusal(response.statusCode(), code);
                }
            } catch (MaxAttemptsExceededException | UncheckedIOException failure) {
                if (attempt == ATTEMPTS) {
                    throw new S3Exception("S3 at " + settings.endpoint() + " cannot be reached: "
                            + Throwables.getCausalChain(failure).stream()
                                    .filter(IOException.class::isInstance)
                                    .findFirst()
                                    .orElse(failure)
                                    .getMessage()
                            + ". Check that it runs, and storage.s3.endpoint.");
                }
            }
            Uninterruptibles.sleepUninterruptibly(BACKOFF.delay(attempt - 1));
        }
    }

    /** The text of the first element of that name directly under the root, or else empty. */
    static String elementOf(Response response, String name) {
        try {
            return XmlElement.parse(response.contentUtf8()).childrenWithName(name).stream()
                    .map(XmlElement::content)
                    .findFirst()
                    .orElse("");
        } catch (XmlParseException noXml) {
            return "";
        }
    }

    @Override
    public void close() {
        http.close();
    }

    /** The secrets are read for each request, so that a new key needs no restart. */
    private Client signer() {
        return Client.s3()
                .region(settings.region())
                .accessKey(settings.accessKey().reveal().strip())
                .secretKey(settings.secretKey().reveal().strip())
                .httpClient((url, method, headers, body, connectMillis, readMillis) ->
                        exchange(URI.create(url.toString()), method, headers, body))
                .retryMaxAttempts(1)
                .build();
    }

    private ResponseInputStream exchange(URI url, String method, Map<String, String> headers, byte @Nullable [] body)
            throws IOException {
        OutboundRequest request = OutboundRequest.of(method, url).maxResponseBytes(S3Bucket.PART_BYTES);

        // The HTTP client sets the length itself, and refuses a second.
        Maps.filterKeys(headers, name -> !name.equalsIgnoreCase("Content-Length"))
                .forEach(request::header);
        if (body == null) {
            request.idleTimeout(SILENCE_TIMEOUT);
        } else {
            // A socket has no timeout for writing, so only a deadline ends an upload that has stalled.
            request.body("application/octet-stream", body).timeout(SENDING_TIMEOUT);
        }
        OutboundResponse response = http.send(request);
        return new ResponseInputStream(
                () -> {},
                response.status(),
                Maps.transformValues(response.headers(), List::of),
                new ByteArrayInputStream(response.body()));
    }

    private static String errorCodeOf(Response response) {
        String code = elementOf(response, "Code");
        return code.matches("[\\w.]{1,60}") ? code : "";
    }

    private S3Exception refusal(int status, String code) {
        String cause = switch (code) {
            case "NoSuchBucket" -> "has no bucket " + settings.bucket() + ". Create it, or correct storage.s3.bucket";
            case "InvalidAccessKeyId" -> "does not know the access key. Check storage.s3.accessKey";
            case "SignatureDoesNotMatch" -> "refuses the signature. Check storage.s3.secretKey";
            case "AccessDenied" ->
                "denies access to " + settings.bucket() + "/" + settings.prefix()
                        + ". Check storage.s3.bucket, and that the key may list, get, put and delete objects there";
            case "RequestTimeTooSkewed" -> "has another time than this machine. Set the clock";
            case "AuthorizationHeaderMalformed", "PermanentRedirect", "InvalidRegion" ->
                "has the bucket in another region than " + settings.region()
                        + ". Check storage.s3.region and storage.s3.endpoint";
            case "" -> "answered with status " + status + ", and not as S3 does. Check storage.s3.endpoint";
            default -> "answered with status " + status + ": " + code;
        };
        return new S3Exception("S3 at " + settings.endpoint() + " " + cause + ".");
    }
}
