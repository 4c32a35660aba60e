package org.mailfathom.mail.mime;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.mailfathom.mail.mime.MimeTestMails.bytesOf;
import static org.mailfathom.mail.mime.MimeTestMails.file;
import static org.mailfathom.mail.mime.MimeTestMails.html;
import static org.mailfathom.mail.mime.MimeTestMails.multipart;
import static org.mailfathom.mail.mime.MimeTestMails.parse;
import static org.mailfathom.mail.mime.MimeTestMails.textOf;

import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AttachmentTest {
    private static final byte[] BYTES = {0, 1, 2, -1};

    @Test
    void anInlinePdfIsAnAttachmentAndALogoIsNot() throws IOException {
        String logo = file("image/png\r\nContent-ID: <logo@x>\r\nContent-Disposition: inline", new byte[9]);
        String mail = multipart(
                "mixed",
                multipart("related", html("<img src='cid:logo%40x'>Bill"), logo),
                file("application/pdf\r\nContent-Disposition: inline; filename=bill.pdf", BYTES));
        assertThat(parse(mail).attachments()).containsExactly(new Attachment("bill.pdf", "application/pdf", 4));
        assertThat(bytesOf(mail, 0)).isEqualTo(BYTES);

        assertThat(parse(multipart("related", logo, html("<img src='cid:logo@x'>")))
                        .attachments())
                .isEmpty();
    }

    @Test
    void aPictureThatTheHtmlDoesNotUseIsAnAttachment() {
        assertThat(parse(multipart("related", html("<p>Hi"), file("image/png\r\nContent-ID: <a@x>", BYTES)))
                        .attachments())
                .containsExactly(new Attachment("attachment-1.png", "image/png", 4));
    }

    @Test
    void anAttachedMailHasItsTrueSizeAndReadableText() throws IOException {
        String inner =
                "From: Bo <bo@example.org>\r\nTo: ann@example.org\r\nDate: 15 Jul 2025 08:00 +0000\r\nSubject: Plan A/B\r\n"
                        + html("<p>Go north.");
        String mail = multipart("mixed", "\r\nSee this.", "Content-Type: message/rfc822\r\n\r\n" + inner);
        assertThat(parse(mail).body().text()).isEqualTo("See this.");
        assertThat(parse(mail).attachments())
                .containsExactly(new Attachment("Plan A-B.eml", "message/rfc822", inner.length()));
        assertThat(textOf(mail, 0))
                .isEqualTo(
                        "From: Bo <bo@example.org>\nTo: ann@example.org\nDate: 2025-07-15T08:00:00Z\nSubject: Plan A/B\n\nGo north.");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            filename*=utf-8''caf%C3%A9.pdf                          | café.pdf
            filename*1*=%A9.pdf; filename*0*=utf-8'fr'caf%C3        | café.pdf
            filename=cafe.pdf; filename*=iso-8859-1''caf%E9.pdf     | café.pdf
            filename="=?utf-8?q?caf=C3=A9?=.pdf"                    | café.pdf
            filename=my bill.pdf                                    | my bill.pdf
            filename=bill (1).pdf                                   | bill (1).pdf
            filename="a;b.pdf"                                      | a;b.pdf
            filename="../../etc/bill.pdf"                           | bill.pdf
            filename="C:\\docs\\bill.pdf"                           | bill.pdf
            filename*=utf-8''a%E2%80%AEfdp.exe                      | afdp.exe
            filename=".."                                           | attachment-1.pdf
            """)
    void fileNamesAreDecodedAndMadeSafe(String parameters, String name) {
        assertThat(parse(file("application/pdf\r\nContent-Disposition: attachment; " + parameters, BYTES))
                        .attachments()
                        .getFirst()
                        .fileName())
                .isEqualTo(name);
    }

    @Test
    void aLongNameKeepsItsExtension() {
        assertThat(parse(file("application/pdf; name=" + "a".repeat(500) + ".pdf", BYTES))
                        .attachments()
                        .getFirst()
                        .fileName())
                .hasSize(200)
                .endsWith(".pdf");
    }

    @Test
    void anAttachedPageReadsAsCleanText() throws IOException {
        assertThat(textOf(
                        multipart(
                                "mixed",
                                "\r\nHi",
                                file("text/html; name=a.html", "<p>One<p hidden>Two".getBytes(UTF_8))),
                        0))
                .isEqualTo("One");
    }

    @Test
    void aUuencodedPartIsDecoded() throws IOException {
        assertThat(bytesOf(
                        "Content-Type: application/zip\r\nContent-Transfer-Encoding: x-uuencode\r\n\r\nbegin 644 a\r\n#86)C\r\n`\r\nend\r\n",
                        0))
                .asString(UTF_8)
                .isEqualTo("abc");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"application/pgp-signature; name=signature.asc", "application/pkcs7-signature; name=smime.p7s"})
    void aSignatureIsNoAttachment(String type) {
        assertThat(parse(multipart("signed", "\r\nHi", file(type, BYTES))).attachments())
                .isEmpty();
    }

    @Test
    void copyingAnAttachmentThatIsNotThereFails() {
        assertThatThrownBy(() -> bytesOf("\r\nHi", 0)).isInstanceOf(IndexOutOfBoundsException.class);
    }
}
