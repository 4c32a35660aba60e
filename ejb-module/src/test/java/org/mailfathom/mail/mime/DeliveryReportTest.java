package org.mailfathom.mail.mime;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.Resources;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.mailfathom.testing.Mail;
import org.mailfathom.testing.Reports;

class DeliveryReportTest {
    private static final String RETURNED = "Message-ID: <sent@example.org>\nSubject: Hello\n";

    private static DeliveryReport read(byte[] mail) throws IOException {
        return DeliveryReport.read(new ByteArrayInputStream(mail));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            5.1.1                 | smtp; 550 5.1.1 no such user          | 5.1.1  | true
            5.1.10                | smtp;550 5.1.10 RESOLVER.ADR          | 5.1.10 | true
            5.0.0                 | smtp; 550 5.2.2 mailbox full          | 5.2.2  | false
            5.0.0                 | smtp; 554 from 5.1.1.7: no account    | 5.0.0  | true
            5.0.0                 | smtp; 550 blocked as spam             | 5.0.0  | false
            5.0.0                 | smtp; 550 SPF check failed            | 5.0.0  | false
            5.1.1                 | smtp; 550 5.1.1 Sender unknown        | 5.1.1  | false
            5.5.0                 | smtp; 550 5.5.0 mailbox unavailable   | 5.5.0  | true
            5.4.4 (no such host)  | X-Postfix; Host not found             | 5.4.4  | true
            5.7.26                | smtp; 550 unauthenticated             | 5.7.26 | false
            5.1.8                 | smtp; 550 bad sender                  | 5.1.8  | false
            4.4.1                 | X-Postfix; timed out                  | 4.4.1  | false
            5.2.1                 | smtp; 550 5.2.1 mail too quickly      | 5.2.1  | false
            5.2.1                 | smtp; 550 5.2.1 account is inactive   | 5.2.1  | true
            5.0.0                 | smtp; 550 mailbox unavailable         | 5.0.0  | false
            5.2.1                 | smtp; 550 account disabled: over limit | 5.2.1 | false
            5.1.1                 | smtp; 550 5.7.1 recipient rejected    | 5.1.1  | false
            5.1.1                 | smtp; 550 refused by local policy     | 5.1.1  | false
            5.1.0                 | smtp; 550 invalid recipient: throttled | 5.1.0 | false
            5.5.0                 | smtp; 550 mailbox unavailable (DNSBL) | 5.5.0  | false
            5.1.2                 | smtp; 553 relay access denied         | 5.1.2  | false
            5.1.1                 | smtp; 550 unknown in relay recipient table | 5.1.1 | true
            5.1.1                 | smtp; 550 no such user at 192.5.7.1   | 5.1.1  | true
            5.0.0                 | smtp; 450 user unknown                | 5.0.0  | false
            5.1.1                 | smtp; 550 <sender@example.com> gone   | 5.1.1  | true
            """)
    void onlyAFailureOfTheAddressItselfIsHard(String status, String said, String code, boolean hard)
            throws IOException {
        assertThat(read(Reports.bounce(RETURNED, "bo@example.com", status + "\nDiagnostic-Code: " + said)
                                .bytes())
                        .failures())
                .containsExactly(new DeliveryReport.Failure(
                        List.of("bo@example.com"),
                        EnhancedStatusCode.findIn(code).orElseThrow(),
                        hard));
    }

    @Test
    void eachRecipientHasItsOwnBlockAndADelayIsNoFailure() throws IOException {
        DeliveryReport report = read(Reports.report(
                        "delivery-status",
                        """
                Reporting-MTA: dns; mx.example.org
                X-Original-Message-ID: <other@example.org>

                original-recipient: RFC822;<Team@example.com>
                FINAL-RECIPIENT: rfc822;
                 bo@example.com (forwarded)
                Action: Failed (for good)
                Status: 5.1.1

                Final-Recipient: rfc822; cy@example.com
                Action: delayed
                Status: 4.2.2

                Final-Recipient: rfc822; dee@example.com
                Action: delivered
                Status: 2.0.0
                """,
                        "message/rfc822\nContent-Transfer-Encoding: base64",
                        Base64.getEncoder().encodeToString((RETURNED + "\nText").getBytes(UTF_8)))
                .bytes());

        assertThat(report.messageIds()).containsExactly("sent@example.org", "other@example.org");
        assertThat(report.failures())
                .singleElement()
                .extracting(DeliveryReport.Failure::addresses)
                .isEqualTo(List.of("Team@example.com", "bo@example.com"));
        assertThat(report.complainant()).isNull();
    }

    @Test
    void aRecipientWhoGetsMailTooFastIsNotGone() throws IOException {
        assertThat(read(Resources.toByteArray(Resources.getResource(getClass(), "too-fast.eml")))
                        .failures())
                .containsExactly(new DeliveryReport.Failure(
                        List.of("busy@example.com"), new EnhancedStatusCode(5, 2, 1), false));
    }

    @Test
    void anInternationalAddressMayBeRawOrEscaped() throws IOException {
        for (String address : List.of("zoé@example.com", "zo\\x{E9}@example.com")) {
            assertThat(read(Reports.bounce(RETURNED, address, "5.1.1").bytes()).failures())
                    .flatMap(DeliveryReport.Failure::addresses)
                    .containsOnly("zoé@example.com");
        }
    }

    @Test
    void onlyAbuseIsAComplaint() throws IOException {
        assertThat(read(Reports.complaint(RETURNED, "abuse").bytes()).complainant())
                .isEmpty();
        assertThat(read(Reports.complaint(RETURNED, "Abuse\nOriginal-Rcpt-To: <bo@example.com>")
                                .bytes())
                        .complainant())
                .isEqualTo("bo@example.com");
        assertThat(read(Reports.complaint(RETURNED, "not-spam").bytes()).complainant())
                .isNull();
        assertThat(read(Reports.complaint(RETURNED, "auth-failure").bytes()).complainant())
                .isNull();
    }

    @Property(tries = 500, seed = "2")
    void aFreeTextBounceIsHardOnlyForAnUnknownRecipient(@ForAll long seed) throws IOException {
        var random = new Random(seed);
        List<String> causes =
                List.of("550 5.1.1 User unknown", "Unrouteable address", "mailbox is full", "552 5.7.1 No");
        var text = new StringBuilder("Delivery has failed.\n\n");
        Map<List<String>, Boolean> expected = new HashMap<>(Map.of(List.of(), false));
        for (int number = random.nextInt(6); number >= 0; number--) {
            String address = "p" + number + "@example.com";
            int cause = random.nextInt(causes.size());
            text.append(random.nextBoolean() ? "  " + address : "<" + address + ">:")
                    .append(random.nextBoolean() ? "\n    " : " ")
                    .append(causes.get(cause))
                    .append("\n".repeat(1 + random.nextInt(2)));
            expected.put(List.of(address), cause < 2);
        }
        text.append("\n" + RETURNED + "\nother@example.com: no such user");

        DeliveryReport report =
                read(Mail.about("Notice").saying(text.toString()).bytes());

        assertThat(report.messageIds()).containsExactly("sent@example.org");
        assertThat(report.failures().stream()
                        .collect(toMap(DeliveryReport.Failure::addresses, DeliveryReport.Failure::hard)))
                .isEqualTo(expected);
    }

    @Property(tries = 1_000, seed = "1")
    void aDamagedReportIsReadAndNamesNoFurtherRecipient(@ForAll long seed) throws IOException {
        var random = new Random(seed);
        byte[] mail = Reports.bounce(RETURNED, "bo@example.com", "5.1.1").bytes();
        for (int edits = 1 + random.nextInt(5); edits > 0; edits--) {
            mail[random.nextInt(mail.length)] =
                    (byte) (random.nextBoolean() ? random.nextInt(256) : "\n;:(< -".charAt(random.nextInt(7)));
        }
        assertThat(read(Arrays.copyOf(mail, mail.length - random.nextInt(60))).failures())
                .flatMap(DeliveryReport.Failure::addresses)
                .hasSizeLessThan(2);
    }
}
