package org.mailfathom.platform.s3;

import com.github.davidmoten.aws.lw.client.HttpMethod;
import com.github.davidmoten.aws.lw.client.Request;
import com.github.davidmoten.aws.lw.client.Response;
import com.google.common.io.ByteSource;
import com.google.common.primitives.Longs;
import com.google.common.xml.XmlEscapers;
import java.io.ByteArrayInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.NoSuchFileException;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;
import org.mailfathom.platform.config.S3Settings;
import org.mailfathom.platform.core.PieceOutputStream;

/** Writes, reads and deletes the objects under the configured prefix. At most one part of an object is in memory at a time. */
public final class S3Bucket implements Closeable {
    /** The smallest part that S3 takes. It takes 10,000 of them, which is 52 GB. */
    static final int PART_BYTES = 5 << 20;

    private static final String NO_SUCH_KEY = "NoSuchKey";
    private static final String NO_SUCH_UPLOAD = "NoSuchUpload";

    private final S3Settings settings;
    private final S3Transport transport;

    public S3Bucket(S3Settings settings) {
        this.settings = settings;
        this.transport = new S3Transport(settings);
    }

    /** Says what is wrong with the endpoint, the bucket or the key. It changes nothing. */
    public static Optional<String> checkConnection(S3Settings settings) {
        try (var bucket = new S3Bucket(settings)) {
            Response listing = bucket.transport.send(
                    HttpMethod.GET,
                    "",
                    request -> request.query("list-type", "2")
                            .query("max-keys", "1")
                            .query("prefix", settings.prefix()));
            return S3Transport.elementOf(listing, "Name").isEmpty()
                    ? Optional.of(
                            "The server at " + settings.endpoint()
                                    + " does not list the bucket as S3 does. Check storage.s3.endpoint and storage.s3.pathStyle.")
                    : Optional.empty();
        } catch (S3Exception fault) {
            return Optional.of(String.valueOf(fault.getMessage()));
        }
    }

    /** The key's address as S3's own tools write it. */
    public String addressOf(String key) {
        return settings.addressOf(key);
    }

    /**
     * Writes an object, which appears when the stream is closed. One that exceeds a part is uploaded in parts.
     *
     * @param beforeParts gets the id of such an upload, which {@link #abort} takes if this fails or is killed
     * @param whenWhole runs once the object is there
     */
    public OutputStream create(String key, Consumer<String> beforeParts, Runnable whenWhole) {
        return new Upload(key, beforeParts, whenWhole);
    }

    /** Fetches a part at a time, so that a slow reader holds no connection, and a failed request is simply repeated. */
    public InputStream read(String key) throws IOException {
        Response first = readPart(key, 0);
        if (first.statusCode() != 206) {
            return new ByteArrayInputStream(first.isOk() ? first.content() : new byte[0]);
        }
        Long size = Longs.tryParse(first.firstHeader("content-range").orElse("").replaceFirst(".*/", ""));
        if (size == null) {
            throw new S3Exception("S3 did not give the size of " + addressOf(key) + ".");
        }
        return ByteSource.concat(LongStream.range(0, Math.ceilDiv(size, PART_BYTES))
                        .mapToObj(number -> new ByteSource() {
                            @Override
                            public InputStream openStream() throws IOException {
                                long from = number * PART_BYTES;
                                byte[] part = (number == 0 ? first : readPart(key, from)).content();
                                if (part.length != Math.min(PART_BYTES, size - from)) {
                                    throw new S3Exception("S3 gave a part of " + addressOf(key)
                                            + " in another size than was asked for.");
                                }
                                return new ByteArrayInputStream(part);
                            }
                        })
                        .toList())
                .openStream();
    }

    /** Succeeds if there is no such object. */
    public void delete(String key) throws S3Exception {
        send(HttpMethod.DELETE, key, request -> request, NO_SUCH_KEY);
    }

    /** Deletes the parts of an upload. Succeeds if it has ended. */
    public void abort(String key, String upload) throws S3Exception {
        send(HttpMethod.DELETE, key, request -> request.query("uploadId", upload), NO_SUCH_UPLOAD, NO_SUCH_KEY);
    }

    @Override
    public void close() {
        transport.close();
    }

    /** An empty object has no first byte, and so answers with InvalidRange. */
    private Response readPart(String key, long from) throws IOException {
        Response part = send(
                HttpMethod.GET,
                key,
                request -> request.header("Range", "bytes=" + from + "-" + (from + PART_BYTES - 1)),
                NO_SUCH_KEY,
                "InvalidRange");
        if (part.statusCode() == 404) {
            throw new NoSuchFileException(addressOf(key));
        }
        return part;
    }

    private Response send(HttpMethod method, String key, UnaryOperator<Request> details, String... expectedCodes)
            throws S3Exception {
        return transport.send(method, settings.prefix() + key, details, expectedCodes);
    }

    private final class Upload extends PieceOutputStream {
        private final String key;
        private final Consumer<String> beforeParts;
        private final Runnable whenWhole;
        private final StringBuilder parts = new StringBuilder();
        private String id = "";

        Upload(String key, Consumer<String> beforeParts, Runnable whenWhole) {
            super(PART_BYTES);
            this.key = key;
            this.beforeParts = beforeParts;
            this.whenWhole = whenWhole;
        }

        @Override
        protected void take(int number, byte[] bytes, boolean last) throws IOException {
            if (number == 0 && last) {
                send(HttpMethod.PUT, key, request -> request.requestBody(bytes));
            } else {
                if (number == 0) {
                    begin();
                }
                sendPart(String.valueOf(number + 1), bytes);
                if (last) {
                    String list = "<CompleteMultipartUpload xmlns=\"http://s3.amazonaws.com/doc/2006-03-01/\">" + parts
                            + "</CompleteMultipartUpload>";
                    send(
                            HttpMethod.POST,
                            key,
                            request -> request.query("uploadId", id).requestBody(list));
                }
            }
            if (last) {
                whenWhole.run();
            }
        }

        private void begin() throws IOException {
            id = S3Transport.elementOf(send(HttpMethod.POST, key, request -> request.query("uploads", "")), "UploadId");
            if (id.isEmpty()) {
                throw new S3Exception("S3 began no upload in parts for " + addressOf(key) + ".");
            }
            beforeParts.accept(id);
        }

        private void sendPart(String number, byte[] bytes) throws IOException {
            String tag = send(
                            HttpMethod.PUT,
                            key,
                            request -> request.query("partNumber", number)
                                    .query("uploadId", id)
                                    .requestBody(bytes))
                    .firstHeader("etag")
                    .orElseThrow(() -> new S3Exception("S3 did not confirm a part of " + addressOf(key) + "."));
            parts.append("<Part><PartNumber>" + number + "</PartNumber><ETag>"
                    + XmlEscapers.xmlContentEscaper().escape(tag) + "</ETag></Part>");
        }
    }
}
