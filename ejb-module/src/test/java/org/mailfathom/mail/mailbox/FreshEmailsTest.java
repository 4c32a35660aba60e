package org.mailfathom.mail.mailbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.mailfathom.mail.mime.MailParser;
import org.mailfathom.mail.mime.ParsedMail;

class FreshEmailsTest {
    private final FreshEmails fresh = new FreshEmails();

    @Test
    void anEmailIsGivenOnce() throws IOException {
        fresh.add(List.of(entry(1, "work", "Hello"), entry(2, "work", "Again")));

        assertThat(fresh.take(List.of(1L, 7L))).containsOnlyKeys(1L);
        assertThat(fresh.take(List.of(1L, 2L))).containsOnlyKeys(2L);
    }

    @Test
    void whatTheIndexerHasPassedIsDroppedOnlyInThatAccount() throws IOException {
        fresh.add(List.of(entry(1, "work", "Rolled back"), entry(2, "home", "Waiting"), entry(3, "work", "Stored")));

        assertThat(fresh.take(List.of(3L))).containsOnlyKeys(3L);
        assertThat(fresh.take(List.of(1L, 2L))).containsOnlyKeys(2L);
    }

    @Test
    void aKeyThatComesAgainNamesTheLaterEmail() throws IOException {
        FreshEmails.Entry later = entry(1, "home", "Stored");
        fresh.add(List.of(entry(1, "work", "Rolled back")));
        fresh.add(List.of(later));

        assertThat(fresh.take(List.of(1L)).get(1L)).isSameAs(later);
    }

    @Test
    void withNoIndexerTheOldestAreDropped() throws IOException {
        ParsedMail large = entry(0, "work", "word ".repeat(200_000)).mail();
        List<Long> keys = LongStream.rangeClosed(1, 30).boxed().toList();
        for (long key : keys) {
            fresh.awaitRoom();
            fresh.add(List.of(new FreshEmails.Entry(key, key, "work", key, 1, Instant.EPOCH, large)));
        }

        assertThat(fresh.take(keys)).containsKey(30L).hasSizeLessThan(25);
    }

    private static FreshEmails.Entry entry(long key, String accountId, String text) throws IOException {
        ParsedMail mail = MailParser.parse(new ByteArrayInputStream(("Subject: a\r\n\r\n" + text).getBytes(UTF_8)));
        return new FreshEmails.Entry(key, key, accountId, key, text.length(), Instant.EPOCH, mail);
    }
}
