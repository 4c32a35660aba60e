package org.mailfathom.mail.mailbox;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.mailfathom.mail.mime.MailParser;
import org.mailfathom.mail.mime.MimeTestMails;

class ReplyRelationTest {
    private static final String START = "Thread-Index: AdQAAAAAAQIDBAUGBwgJCgsMDQ4PEA==";
    private static final String ANSWER = "Thread-Index: AdQAAAAAAQIDBAUGBwgJCgsMDQ4PEAAAAAAB";
    private static final String OTHER_START = "Thread-Index: AdQAAAAACQIDBAUGBwgJCgsMDQ4PEA==";

    /** A mail is its sender, its recipients and its subject, with slashes between, and then any header. */
    private static ReplyRelation.Profile profile(String mail) throws IOException {
        List<String> parts = Splitter.on('/').trimResults().splitToList(mail + "/");
        String raw = "From: %s@x.org\r\nTo: %s\r\nSubject: %s\r\n%s\r\n\r\n"
                .formatted(parts.get(0), parts.get(1).replaceAll("\\w+", "$0@x.org"), parts.get(2), parts.get(3));
        return ReplyRelation.Profile.of(
                MailParser.parse(MimeTestMails.stream(raw)).envelope());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ann / bo / Bill                          | BO / ann / AW: Bill                      | 72   | PARENT
            ann / bo,cy / Bill                       | bo / cy / Re: Bill                       | 1    | PARENT
            ann / bo / Bill                          | ann / bo / Re: Bill                      | 48   | PARENT
            ann / bo / Fwd: Bill                     | bo / ann / [EXT] Re: Fwd: Bill           | 0    | PARENT
            shop / ann / Bill / Reply-To: help@x.org | ann / help / Re: Bill                    | 1    | PARENT
            bo / / Bill                              | ann / bo / Re: Bill                      | 1    | PARENT
            ann / dev / Bill                         | cy / dev / Re: [dev] Bill / List-Id: <dev.x.org> | 1 | PARENT
            bo / ann / Re: Bill                      | bo / ann / Re: Bill                      | 1    | SIBLING
            bo / ann / Re: Bill                      | bo / ann / Re: Bill                      | 24   | NONE
            ann / bo / Bill                          | bo / ann / Bill                          | 1    | NONE
            ann / bo / Bill                          | bo / ann / Fwd: Bill                     | 1    | NONE
            ann / bo / Bill                          | cy / ann / Re: Bill                      | 1    | NONE
            bo / ann / Bill                          | cy / ann / Re: Bill                      | 1    | NONE
            bo / ann,tax / Bill                      | ann / cy,tax / Re: Bill                  | 1    | NONE
            ann / bo / Bill                          | ann / cy / Re: Bill                      | 1    | NONE
            ann / bo / Bill                          | bo / ann / Re: Bill                      | 721  | NONE
            ann / bo / Bill                          | bo / ann / Re: Bill                      | -2   | NONE
            ann / help / Lamp                        | help / ann / Re: Lamp [Ticket #12]       | 1    | PARENT
            ann / help / Lamp [#11]                  | help / ann / Re: Lamp [#12]              | 1    | NONE
            ann / bo /                               | bo / ann / Re:                           | 1    | NONE
            """)
    void subjectParticipantsAndTimeMustAllAgree(String earlier, String reply, int hours, ReplyRelation expected)
            throws IOException {
        assertThat(ReplyRelation.of(profile(reply), profile(earlier), Duration.ofHours(hours), true))
                .isEqualTo(expected);
    }

    @Test
    void outlooksIndexOutranksTheSubjectAndTheParticipants() throws IOException {
        assertThat(ReplyRelation.of(
                        profile("cy / ann / Paid / " + ANSWER),
                        profile("ann / bo / Bill / " + START),
                        Duration.ofDays(90),
                        true))
                .isEqualTo(ReplyRelation.PARENT);
        assertThat(ReplyRelation.of(
                        profile("bo / ann / Re: Bill / " + ANSWER),
                        profile("ann / bo / Bill / " + OTHER_START),
                        Duration.ofDays(1),
                        true))
                .isEqualTo(ReplyRelation.NONE);
    }
}
