package org.mailfathom.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;

/** Writes a mail for a test. */
public final class Mail {
    private static final AtomicInteger NUMBER = new AtomicInteger();

    private final Map<String, String> headers = new LinkedHashMap<>();
    private String body = "Nothing more to say.";

    private Mail(String subject) {
        header("From", "Bo Berg <bo@example.com>");
        header("To", "ann@example.org");
        header("Subject", subject);
        header("Message-ID", "<" + NUMBER.incrementAndGet() + "@example.com>");
        header("Content-Type", "text/plain; charset=utf-8");
    }

    public static Mail about(String subject) {
        return new Mail(subject);
    }

    public Mail header(String name, String value) {
        headers.put(name, value);
        return this;
    }

    public Mail from(String sender) {
        return header("From", sender);
    }

    public Mail replyingTo(Mail parent) {
        String id = parent.headers.get("Message-ID");
        return header("In-Reply-To", id)
                .header("References", (parent.headers.getOrDefault("References", "") + " " + id).strip());
    }

    public Mail saying(String text) {
        body = text;
        return this;
    }

    public Mail html(String markup) {
        return header("Content-Type", "text/html; charset=utf-8").saying(markup);
    }

    public Mail with(String fileName, String mediaType, byte[] content) {
        String type = headers.get("Content-Type");
        String before = type.startsWith("multipart/")
                ? body.substring(0, body.lastIndexOf("--part--"))
                : "--part\nContent-Type: " + type + "\n\n" + body + "\n";
        body = before + "--part\nContent-Type: " + mediaType + "\nContent-Disposition: attachment; filename=\""
                + fileName + "\"\nContent-Transfer-Encoding: base64\n\n"
                + Base64.getMimeEncoder(76, new byte[] {'\n'}).encodeToString(content) + "\n--part--";
        return header("Content-Type", "multipart/mixed; boundary=part");
    }

    public byte[] bytes() {
        String head = headers.entrySet().stream()
                .map(header -> header.getKey() + ": " + header.getValue() + "\n")
                .collect(joining());
        // In parts, since a body may be a good share of the heap.
        return com.google.common.primitives.Bytes.concat(lines(head + "\n"), lines(body), lines("\n"));
    }

    private static byte[] lines(String text) {
        return text.replace("\n", "\r\n").getBytes(UTF_8);
    }
}
