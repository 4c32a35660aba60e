package org.mailfathom.mail.mime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.mailfathom.mail.mime.MimeTestMails.file;
import static org.mailfathom.mail.mime.MimeTestMails.html;
import static org.mailfathom.mail.mime.MimeTestMails.htmlBody;
import static org.mailfathom.mail.mime.MimeTestMails.multipart;
import static org.mailfathom.mail.mime.MimeTestMails.parse;
import static org.mailfathom.mail.mime.MimeTestMails.stream;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class MimeParserLimitsTest {
    @Test
    void anAttachmentLargerThanTheHeapIsCountedAsItStreams() throws IOException {
        byte[] megabyte = new byte[1 << 20];
        List<InputStream> content = IntStream.range(0, 600)
                .<InputStream>mapToObj(i -> new ByteArrayInputStream(megabyte))
                .toList();
        var mail = new SequenceInputStream(
                stream("Content-Type: application/zip\r\n\r\n"),
                new SequenceInputStream(Collections.enumeration(content)));
        assertThat(MailParser.parse(mail).attachments().getFirst().sizeBytes()).isEqualTo(600L << 20);
    }

    @Test
    void partsBelowTheDeepestLevelAreLeftOut() {
        String mail = "\r\nDeep";
        for (int i = 0; i < 200; i++) {
            mail = multipart("mixed", mail);
        }
        ParsedMail parsed = parse(multipart("mixed", mail, "\r\nShallow"));
        assertThat(parsed.body().text()).isEqualTo("Shallow");
        assertThat(parsed.limitations()).containsExactly(ParseLimitation.TOO_DEEP);
    }

    @Test
    void partsBeyondTheLimitAreLeftOut() {
        ParsedMail mail = parse(multipart(
                "mixed",
                Collections.nCopies(1_500, file("image/png", new byte[1])).toArray(String[]::new)));
        assertThat(mail.attachments()).hasSize(MimeParserLimits.MAX_PARTS);
        assertThat(mail.limitations()).containsExactly(ParseLimitation.TOO_MANY_PARTS);
    }

    @Test
    void longTextIsCutBetweenCharacters() {
        ParsedMail mail = parse("\r\n" + "a".repeat(MimeParserLimits.MAX_TEXT_LENGTH - 1) + "😀");
        assertThat(mail.body().text().length()).isEqualTo(MimeParserLimits.MAX_TEXT_LENGTH - 1);
        assertThat(mail.limitations()).containsExactly(ParseLimitation.TEXT_TOO_LONG);
    }

    @Test
    void theBodyIsReadDespiteAnOverlongHeader() {
        ParsedMail mail =
                parse("To: " + "a@example.org,\r\n ".repeat(50_000) + "b@example.org\r\nSubject: Hi\r\n\r\nHello");
        assertThat(mail.envelope().to()).hasSize(MimeParserLimits.MAX_ADDRESSES);
        assertThat(mail.body().text()).isEqualTo("Hello");
        assertThat(mail.limitations()).containsExactly(ParseLimitation.HEADERS_TOO_LONG);
    }

    @Test
    void deeplyNestedHtmlIsRead() {
        assertThat(htmlBody("<div>".repeat(20_000) + "Hello").text()).isEqualTo("Hello");
    }

    @Test
    void stylesOverTheLimitLetNoHiddenTextThrough() {
        ParsedMail mail = parse(html("<style>x" + "~b".repeat(30) + "{color:red} p{display:none}</style>Hello"
                + "<b></b>".repeat(100) + "<p>secret"));
        assertThat(mail.body().text()).isEqualTo("Hello");
        assertThat(mail.limitations()).containsExactly(ParseLimitation.TOO_COMPLEX);
    }

    @Test
    void aTruncatedMailIsReportedAsDamaged() {
        String mail = multipart("mixed", "\r\nHello", file("application/pdf", new byte[900]));
        assertThat(parse(mail.substring(0, 600)).limitations()).containsExactly(ParseLimitation.DAMAGED);
    }

    @Test
    void aFailingSourceIsNotMistakenForADamagedMail() {
        var failure = new IOException("disk");
        InputStream failing = new InputStream() {
            @Override
            public int read() throws IOException {
                throw failure;
            }

            @Override
            public int read(byte[] buffer, int offset, int length) throws IOException {
                throw failure;
            }
        };
        assertThatThrownBy(() -> MailParser.parse(new SequenceInputStream(stream("\r\n" + "a".repeat(9_000)), failing)))
                .isSameAs(failure);
    }
}
