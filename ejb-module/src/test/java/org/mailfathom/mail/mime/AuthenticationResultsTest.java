package org.mailfathom.mail.mime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.mailfathom.mail.mime.MimeTestMails.parse;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.mailfathom.mail.mime.AuthenticationResult.Verdict;

class AuthenticationResultsTest {
    private static List<AuthenticationResult> results(String headers) {
        return parse(headers + "\r\n\r\nHello").authenticationResults();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            dmarc=pass header.from=example.org                        | AUTHENTICATED
            DMARC = Pass (p=none)                                     | AUTHENTICATED
            dkim=pass header.d=mail.example.org                       | AUTHENTICATED
            dkim=pass header.i=@example.org                           | AUTHENTICATED
            spf=pass smtp.mailfrom=bounce@example.org                 | AUTHENTICATED
            dkim=pass header.d=example.org; dmarc=fail                | FAILED
            dmarc=pass header.from=<ann@example.org>                  | AUTHENTICATED
            spf=pass smtp.mailfrom=example.org; example.com; dmarc=bestguesspass | AUTHENTICATED
            spf=pass smtp.mailfrom=example.net; dmarc=bestguesspass   | NOT_ESTABLISHED
            dmarc=pass; dmarc=fail                                    | FAILED
            dmarc=pass header.from=example.net                        | NOT_ESTABLISHED
            dkim=pass header.d=example.org; dmarc=none                | NOT_ESTABLISHED
            dkim=pass header.d=badexample.org                         | NOT_ESTABLISHED
            dkim=pass header.d=org                                    | NOT_ESTABLISHED
            spf=pass smtp.helo=example.org                            | NOT_ESTABLISHED
            spf=none (a (b); dmarc=pass )                             | NOT_ESTABLISHED
            spf=none reason="x; dmarc=pass "                          | NOT_ESTABLISHED
            spf=pass smtp.mailfrom="a@example.org ; dmarc=pass "@e.net | NOT_ESTABLISHED
            arc=pass dmarc=pass                                       | NOT_ESTABLISHED
            """)
    void onlyAPassForTheFromDomainAuthenticates(String clauses, Verdict verdict) {
        assertThat(results("Authentication-Results: MX.example.com 1; " + clauses + "\r\nFrom: ann@example.org"))
                .map(AuthenticationResult::server, AuthenticationResult::verdict)
                .containsExactly(tuple("mx.example.com", verdict));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "From: a@example.org, b@example.org",
                "From: a@example.org\r\nFrom : b@example.net",
                "From: <a@example.org> <b@example.net>",
                "From: a@example.net@example.org",
                "To: a@example.org"
            })
    void aMailWithoutExactlyOneAuthorIsNeverAuthenticated(String from) {
        assertThat(results("Authentication-Results: mx; dmarc=pass\r\n" + from)
                        .getFirst()
                        .verdict())
                .isEqualTo(Verdict.NOT_ESTABLISHED);
    }

    @Test
    void aSecondAuthorCannotHideBeyondTheHeaderLimit() {
        String headers = "Authentication-Results: mx; dmarc=pass\r\nFrom: a@example.org\r\n"
                + "X: y\r\n".repeat(MimeParserLimits.MAX_HEADERS) + "From: b@example.net";
        assertThat(results(headers).getFirst().verdict()).isEqualTo(Verdict.NOT_ESTABLISHED);
    }

    @Test
    void eachHeaderIsReportedWithItsPlace() {
        assertThat(results("""
                ARC-Authentication-Results: i=1; arc.example; dmarc=pass
                Authentication-Results: spf=pass (sender IP is 192.0.2.1) smtp.mailfrom=example.org;dmarc=pass action=none header.from=example.org;
                Received: by mx
                Authentication-Results: forged; none
                From: ann@example.org"""))
                .containsExactly(
                        new AuthenticationResult("", true, false, true, true, Verdict.AUTHENTICATED, List.of()),
                        new AuthenticationResult(
                                "forged", false, false, false, false, Verdict.NOT_ESTABLISHED, List.of()));
    }
}
