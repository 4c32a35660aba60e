package org.mailfathom.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Stopwatch;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.stream.IntStream;
import org.mailfathom.testing.Dovecot;

/** A Dovecot whose inbox holds copies of a corpus. */
final class FilledDovecot implements AutoCloseable {
    final Dovecot dovecot = new Dovecot("", "separator = /", "default_vsz_limit = 4G");

    private final Corpus corpus;
    private int mails;
    private long bytes;

    FilledDovecot(Corpus corpus) throws IOException, InterruptedException {
        this.corpus = corpus;
        // The first makes the Maildir.
        deliver(1);
        deliver(corpus.size() - 1);
        // Dovecot indexes a folder when it is first selected and read, and no contender is to pay for that.
        fetchAll();
    }

    int mails() {
        return mails;
    }

    long bytes() {
        return bytes;
    }

    void deliver(int more) {
        bytes += IntStream.range(mails, mails + more)
                .parallel()
                .mapToLong(this::deliverOne)
                .sum();
        mails += more;
    }

    /** Times one bare FETCH of every mail. */
    @CanIgnoreReturnValue
    Duration fetchAll() throws IOException {
        var clock = Stopwatch.createStarted();
        try (var socket = new Socket(InetAddress.getLoopbackAddress(), dovecot.port)) {
            socket.getOutputStream()
                    .write(
                            "a LOGIN %s \"%s\"\r\nb SELECT INBOX\r\nc FETCH 1:* (INTERNALDATE RFC822.SIZE BODY.PEEK[])\r\nd LOGOUT\r\n"
                                    .formatted(Dovecot.USER, Dovecot.PASSWORD)
                                    .getBytes(UTF_8));
            socket.getInputStream().transferTo(OutputStream.nullOutputStream());
        }
        return clock.elapsed();
    }

    @Override
    public void close() throws IOException {
        dovecot.close();
    }

    private long deliverOne(int number) {
        try {
            byte[] mail = corpus.mail(number);
            dovecot.deliver(mail, corpus.arrivalOf(number));
            return mail.length;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
