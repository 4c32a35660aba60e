package org.mailfathom.mail.reading;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.mailfathom.mail.reading.SenderVerification.AuthorAuthentication.AUTHENTICATED;
import static org.mailfathom.mail.reading.SenderVerification.AuthorAuthentication.FAILED;
import static org.mailfathom.mail.reading.SenderVerification.AuthorAuthentication.NOT_ESTABLISHED;

import com.google.common.io.Resources;
import java.io.IOException;
import java.time.Instant;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.mailfathom.platform.lifecycle.MirrorTestBase;
import org.mailfathom.platform.lifecycle.TestServer;

/** What a read says of the author, in a mirrored account at outlook.com. */
class OutlookVerificationTest extends MirrorTestBase {
    @Test
    void onlyOutlooksOwnHeaderAuthenticates() throws IOException {
        String pass = Resources.toString(Resources.getResource(getClass(), "outlook-pass.eml"), UTF_8);
        Map<String, String> above = Map.of(
                "genuine", "",
                "forged",
                        "Authentication-Results: spf=fail smtp.mailfrom=example.com; dmarc=fail header.from=example.com\r\n",
                "unsigned", "Authentication-Results: spf=none smtp.mailfrom=example.com; dkim=none header.d=none\r\n",
                "foreign", "Authentication-Results: mx.example.net; dmarc=pass header.from=example.com\r\n");
        above.forEach((word, header) -> imap.deliver((header + pass + word).getBytes(UTF_8), Instant.EPOCH));
        server.start(TestServer.account("work", imap).replace("ann@example.org", "example@outlook.com"));
        server.awaitMirror();

        assertThat(Stream.of("genuine", "forged", "unsigned", "foreign")
                        .map(word -> server.read(server.only(word))
                                .content()
                                .senderVerification()
                                .authorAuthentication()))
                .containsExactly(AUTHENTICATED, FAILED, NOT_ESTABLISHED, NOT_ESTABLISHED);
    }
}
