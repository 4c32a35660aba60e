package org.mailfathom.mail.mime;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.mailfathom.mail.mime.MimeTestMails.bytesOf;
import static org.mailfathom.mail.mime.MimeTestMails.file;
import static org.mailfathom.mail.mime.MimeTestMails.html;
import static org.mailfathom.mail.mime.MimeTestMails.multipart;
import static org.mailfathom.mail.mime.MimeTestMails.parse;

import com.google.common.io.Resources;
import jakarta.mail.internet.MimeUtility;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BodyFormatsTest {
    private static final String RTF =
            "{\\rtf1\\ansi\\ansicpg1251{\\fonttbl{\\f0 Arial;}}\\f0 The lift \\'e4\\'e0 \\u8364? is out.\\par}";
    private static final String BLOCK = "begin 644 a.txt\r\n#86)C\r\n`\r\nend\r\n";

    @ParameterizedTest
    @ValueSource(strings = {"text/rtf", "application/rtf", "text/plain", "text/richtext"})
    void anRtfBodyIsReadWithNoMarkup(String type) {
        assertThat(parse("Content-Type: " + type + "\r\n\r\n" + RTF).body().text())
                .isEqualTo("The lift да € is out.");
    }

    @Test
    void aMailThatIsAllRtfGivesItsSentence() throws IOException {
        byte[] mail = Resources.toByteArray(getClass().getResource("rtf-body.eml"));

        assertThat(parse(mail).body().text()).isEqualTo("The lift is out of order.");
    }

    @Test
    void aFormattedBodyKeepsItsPlaceAmongTheAttachments() throws IOException {
        String mail = multipart(
                "mixed",
                "Content-Type: text/markdown\r\n\r\n# Plan\r\n\r\n* go",
                file("application/pdf; name=a.pdf", new byte[3]));

        assertThat(parse(mail).body().text()).isEqualTo("# Plan\n\n* go");
        assertThat(parse(mail).attachments()).extracting(Attachment::fileName).containsExactly("body.md", "a.pdf");
        assertThat(bytesOf(mail, 1)).hasSize(3);
    }

    @Test
    void aNamedRtfFileAndASecondRenderingAreNoBody() {
        String rtf = "Content-Type: text/rtf\r\n\r\n" + RTF;

        assertThat(parse(multipart("mixed", "\r\nHi", file("text/rtf; name=a.rtf", RTF.getBytes(UTF_8))))
                        .body()
                        .text())
                .isEqualTo("Hi");
        assertThat(parse(multipart("alternative", "\r\nHi", rtf)).body().text()).isEqualTo("Hi");
        ParsedMail blankFirst = parse(multipart("alternative", "\r\n ", rtf));
        assertThat(blankFirst.body().text()).startsWith("The lift");
        assertThat(blankFirst.attachments()).isEmpty();
    }

    @Test
    void htmlWithinRtfLosesItsHiddenText() {
        String rtf =
                "{\\rtf1\\ansi\\fromhtml1 {\\*\\htmltag64 <p>}Seen{\\*\\htmltag64 <p hidden>}Unseen{\\*\\htmltag72 </p>}}";

        assertThat(parse("Content-Type: text/rtf\r\n\r\n" + rtf).body().text()).isEqualTo("Seen");
    }

    @Test
    void rtfThatNestsWithoutEndKeepsItsStart() {
        assertThat(parse("Content-Type: text/rtf\r\n\r\n{\\rtf1 Start\\par " + "{".repeat(3_000_000))
                        .body()
                        .text())
                .isEqualTo("Start");
    }

    @Test
    void uuencodedFilesComeAfterAllOtherAttachments() throws IOException {
        String mail = multipart(
                "mixed",
                "\r\nBefore\r\n" + BLOCK + "Between\r\nbegin-base64 600 ../b c.txt\r\nZGVm\r\n====\r\nAfter",
                file("application/pdf; name=a.pdf", new byte[3]));

        assertThat(parse(mail).body().text()).isEqualTo("Before\nBetween\nAfter");
        assertThat(parse(mail).attachments())
                .extracting(Attachment::fileName)
                .containsExactly("a.pdf", "a.txt", "b c.txt");
        assertThat(bytesOf(mail, 1)).asString(UTF_8).isEqualTo("abc");
        assertThat(bytesOf(mail, 2)).asString(UTF_8).isEqualTo("def");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "begin 644 a.txt\n#86)C",
                "begin 100 days of work\nwith a plan\nend",
                "> begin 644 a.txt\n> #86)C\n> end",
                "begin 100 Days\nDO IT NOW\nend"
            })
    void whatIsNoWholeBlockStaysText(String text) {
        assertThat(parse("\r\n" + text).body().text()).isEqualTo(text);
    }

    @Property(tries = 100, seed = "22")
    void anyBytesSurviveUuencodeEvenIfARelayStripsBlanks(
            @ForAll @Size(min = 1, max = 300) byte[] bytes, @ForAll boolean stripped) throws Exception {
        var block = new ByteArrayOutputStream();
        try (OutputStream out = MimeUtility.encode(block, "uuencode", "a.bin")) {
            out.write(bytes);
        }
        String text =
                stripped ? block.toString(UTF_8).replace('`', ' ').replaceAll("(?m) +$", "") : block.toString(UTF_8);

        assertThat(bytesOf("\r\nHi\r\n" + text, 0)).isEqualTo(bytes);
    }

    @Test
    void inlineImagesOfEachKindAreListedAndShiftNoAttachment() throws IOException {
        byte[] gif = "GIF89a and so on".getBytes(UTF_8);
        String mail = multipart(
                "mixed",
                multipart(
                        "related",
                        html("<img src='cid:a'><img src=\"data:image/png;base64,AQID\">"),
                        file("application/octet-stream\r\nContent-ID: <a>", gif)),
                file("application/pdf; name=a.pdf", new byte[3]));

        assertThat(parse(mail).files())
                .containsExactly(
                        Map.entry(0, new Attachment("a.pdf", "application/pdf", 3)),
                        Map.entry(5_000, new Attachment("picture-1.png", "image/png", 3)),
                        Map.entry(5_001, new Attachment("picture-2.gif", "image/gif", gif.length)));
        assertThat(bytesOf(mail, 0)).hasSize(3);
        assertThat(bytesOf(mail, 5_000)).containsExactly(1, 2, 3);
        assertThat(bytesOf(mail, 5_001)).isEqualTo(gif);
    }
}
