package org.mailfathom.mail.mime;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.mailfathom.mail.mime.MimeTestMails.file;
import static org.mailfathom.mail.mime.MimeTestMails.html;
import static org.mailfathom.mail.mime.MimeTestMails.multipart;
import static org.mailfathom.mail.mime.MimeTestMails.parse;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.text.Normalizer;
import java.util.List;
import java.util.Random;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

/** What holds for every mail, however broken. */
class MalformedMailTest {
    private static final List<String> PIECES = List.of(
            "\r\n",
            "\n",
            "\n\n",
            "\n> ",
            "\n-- \n",
            "--",
            "\"",
            "(",
            ")",
            "<",
            ">",
            "\\",
            ";",
            ":",
            ",",
            "=",
            "@",
            " ",
            "{",
            "}",
            "*",
            "'",
            "%",
            "\0",
            "=?utf-8?b?",
            "?=",
            "😀",
            "\u0301",
            "\u200D",
            "&#xD83D;",
            "<table>",
            "<td>",
            "<li>",
            "<blockquote>",
            "<style>",
            "<frameset>",
            "<svg>",
            "<template>",
            "Hello",
            "Bo wrote:",
            "From: a@b\n",
            "Sent: x\n",
            "To: c\n",
            "-----Original Message-----\n",
            "Sent from my iPad",
            "______\n",
            "Content-Type: text/html\n",
            "Content-Type: multipart/mixed; boundary=b\n",
            "\n--b\n",
            "Content-Transfer-Encoding: base64\n");

    private static final List<String> SAMPLES = List.of(
            "Authentication-Results: mx; dkim=pass (ok) header.d=example.org\r\nFrom: \"Ann\" <ann@example.org>\r\nTo: T: b@x (B);\r\nDate: 15 Jul 2025 10:00 +0200\r\nReferences: <a@x>\r\nSubject: =?utf-8?q?Re:_caf=C3=A9?=\r\n\r\nYes\n-- \nAnn\n\nBo wrote:\n> Lunch?",
            html(
                    "<style>p>b,.a[b='c']{color:hsl(1,2%,3%);font:1em/2 a;margin:0 1px;transform:scale(1)}</style><p class=a b=c style='background:#fff'><b>x</b><ol><li><a href=http://x>y</a></ol><table><tr><th>a<td>b</table>"),
            multipart(
                    "mixed",
                    multipart(
                            "alternative",
                            "Content-Type: text/plain; format=flowed\r\n\r\na \r\nb",
                            html("<img src=cid:a>")),
                    file("image/png; name*0*=utf-8''%41", new byte[90]),
                    "Content-Type: message/rfc822\r\nContent-Transfer-Encoding: quoted-printable\r\n\r\nSubject: a=20=\r\n\r\n\r\nb"),
            CalendarInvitationTest.calendar(
                    "DTSTART;TZID=Our Office:20250715T100000\nDURATION:P1DT1H\nATTENDEE;CN=\"B\":mailto:b@x"),
            binary("application/ms-tnef", TnefAndSmimeTest.winmail()),
            binary(
                    "application/pkcs7-mime",
                    TnefAndSmimeTest.signed(multipart("mixed", "\r\nHi", file("application/pdf", new byte[600])))));

    @Property(tries = 1_500, seed = "1")
    void aMutatedMailIsRead(@ForAll long seed) throws IOException {
        var random = new Random(seed);
        var mail = new StringBuilder(SAMPLES.get(random.nextInt(SAMPLES.size())));
        for (int edits = 1 + random.nextInt(6); edits > 0; edits--) {
            int at = random.nextInt(mail.length());
            switch (random.nextInt(3)) {
                case 0 -> mail.setCharAt(at, (char) random.nextInt(256));
                case 1 -> mail.delete(at + 1, at + 1 + random.nextInt(12));
                default -> mail.insert(at, PIECES.get(random.nextInt(PIECES.size())));
            }
        }
        check(mail.toString().getBytes(ISO_8859_1));
    }

    @Property(tries = 1_000, seed = "2")
    void anyMixOfMailSyntaxIsRead(@ForAll("jumbles") String jumble) throws IOException {
        for (String mail : List.of(jumble, "Subject: Re: x\n\n" + jumble, html(jumble))) {
            check(mail.getBytes(UTF_8));
        }
    }

    @Property(tries = 200, seed = "3")
    void randomBytesAreRead(@ForAll byte[] mail) throws IOException {
        check(mail);
    }

    @Provide
    Arbitrary<String> jumbles() {
        return Arbitraries.of(PIECES).list().ofMaxSize(40).map(pieces -> String.join("", pieces));
    }

    private static void check(byte[] raw) throws IOException {
        ParsedMail mail = parse(raw);
        String text = mail.body().text();
        for (String clean : List.of(text, mail.envelope().subject())) {
            assertThat(UTF_8.newEncoder().canEncode(clean)).isTrue();
            assertThat(Normalizer.isNormalized(clean, Normalizer.Form.NFC)).isTrue();
            assertThat(clean).doesNotContain("\r", "\0");
        }
        int from = 0;
        for (MailBody.Span span : mail.body().folded()) {
            assertThat(span.start()).isBetween(from, span.end() - 1);
            assertThat(span.end()).isLessThanOrEqualTo(text.length());
            assertThat(mail.body().ownText()).isNotEmpty();
            from = span.end();
        }
        for (int index = 0; index < mail.attachments().size(); index++) {
            var out = new ByteArrayOutputStream();
            MailParser.copyAttachment(new ByteArrayInputStream(raw), index, out);
            assertThat((long) out.size())
                    .isEqualTo(mail.attachments().get(index).sizeBytes());
            assertThat(mail.attachments().get(index).fileName()).isNotEmpty().doesNotContain("/", "\\", "\n");
            AttachmentTextExtractor.ofMail(new ByteArrayInputStream(out.toByteArray()), (name, type, inner) -> {});
        }
        assertThat(MailParser.sanitizedHtml(new ByteArrayInputStream(raw)).orElse(""))
                .doesNotContain("<style", "<script", "<svg");
    }

    private static String binary(String type, byte[] content) {
        return "Content-Type: " + type + "\r\n\r\n" + new String(content, ISO_8859_1);
    }
}
