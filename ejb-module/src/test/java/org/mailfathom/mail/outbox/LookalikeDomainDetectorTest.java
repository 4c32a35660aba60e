package org.mailfathom.mail.outbox;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LookalikeDomainDetectorTest {
    @ParameterizedTest
    @CsvSource({
        "paypa1.com, paypal.com, true",
        "rnicrosoft.com, microsoft.com, true",
        "xn--80ak6aa92e.com, apple.com, true",
        "xn--fa-hia.de, fass.de, true",
        "gmial.com, gmail.com, true",
        "example.co, example.com, true",
        "example.org.evil.net, example.org, true",
        "example-org.com, example.org, true",
        "mail.harbor.co.uk, harbour.co.uk, true",
        "mail.example.org, example.org, false",
        "example.org, example.com, false",
        "bbc.com, abc.com, false",
        "example.co.uk, co.uk, false",
        "harbour.org, library.org, false"
    })
    void oneDomainPassesForAnother(String domain, String other, boolean passes) {
        assertThat(new LookalikeDomainDetector(domain).resembles(other)).isEqualTo(passes);
    }
}
