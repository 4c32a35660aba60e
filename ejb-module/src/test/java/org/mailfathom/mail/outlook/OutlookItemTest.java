package org.mailfathom.mail.outlook;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.mailfathom.mail.mime.Attachment;
import org.mailfathom.mail.mime.HeaderAddress;
import org.mailfathom.mail.mime.MailParser;
import org.mailfathom.mail.mime.ParsedHeaders;
import org.mailfathom.mail.mime.ParsedMail;
import org.mailfathom.mail.outlook.MapiObject.Named;

class OutlookItemTest {
    private static final String X500 = "/O=ACME CORP/OU=EU/CN=RECIPIENTS/CN=";

    @TempDir
    Path files;

    @Test
    void exchangeNamesBecomeAddressesAndBccIsKept() throws IOException {
        ParsedHeaders headers = parsed(Item.mail("\1\5RE: Größe")
                        .text(0x0065, X500 + "KIM")
                        .text(0x1035, "<one@example.net>")
                        .recipient(1, "Lee, Ann", X500 + "LEE", "lee@example.com")
                        .recipient(1, "Kim", X500 + "KIM", "kim@example.com")
                        .recipient(2, "Jörg", X500 + "JOERG", "")
                        .recipient(3, "bo@example.com", "bo@example.com", ""))
                .envelope();

        assertThat(headers.subject()).isEqualTo("RE: Größe");
        assertThat(headers.sentAt()).isEqualTo("2019-05-06T07:08:09Z");
        assertThat(headers.authors()).containsExactly(new HeaderAddress("kim@example.com", "Kim"));
        assertThat(headers.to()).startsWith(new HeaderAddress("lee@example.com", "Lee, Ann"));
        assertThat(headers.cc()).containsExactly(new HeaderAddress("joerg@acme-corp.invalid", "Jörg"));
        assertThat(mime(Item.mail("x").recipient(3, "", "bo@example.com", ""))).contains("\r\nBcc: bo@example.com\r\n");
    }

    @Test
    void theHeadersThatAMailCameWithStayExceptThoseOfItsOldBody() throws IOException {
        String mime = mime(Item.mail("x\r\nBcc: no@example.com")
                .recipient(1, "Lee", "lee@example.com", "")
                .text(0x007D, """
                                Microsoft Mail Internet Headers Version 2.0
                                List-Id:
                                 <a.example>
                                From: Real <real@example.org>
                                To: Lee
                                Content-Type: application/ms-tnef;
                                 name=winmail.dat

                                --part
                                X-Part: 1
                                """.replace("\n", "\r\n")));

        assertThat(mime)
                .startsWith(
                        "List-Id:\r\n <a.example>\r\nFrom: Real <real@example.org>\r\nTo: Lee <lee@example.com>\r\n")
                .doesNotContain("winmail", "X-Part", "\nBcc: no@example.com\r\nDate");
    }

    @Test
    void oldStringsAreReadInTheirCodePage() throws IOException {
        ParsedMail mail = parsed(Item.mail("")
                .number(0x3FFD, 1251)
                .number(0x3FDE, 20866)
                .text(0x0037, "Договор", "windows-1251")
                .without(0x1000)
                .bytes(0x1013, "<p>самовар</p>".getBytes(Charset.forName("KOI8-R"))));

        assertThat(mail.envelope().subject() + " " + mail.body().text()).isEqualTo("Договор самовар");
    }

    @Test
    void aBodyThatIsOnlyRtfIsKept() throws IOException {
        assertThat(parsed(
                                rtf(
                                        "{\\rtf1\\ansi\\ansicpg1252\\fromhtml1 {\\*\\htmltag64 <p>}Caf\\'e9{\\*\\htmltag72 </p>}}"))
                        .body()
                        .text())
                .isEqualTo("Café");
        assertThat(mime(rtf("{\\rtf1 Plain}")))
                .contains(
                        "Content-Type: text/rtf", Base64.getEncoder().encodeToString("{\\rtf1 Plain}".getBytes(UTF_8)));
    }

    @Test
    void filesPicturesAndAttachedMailsComeOutWhole() throws IOException {
        // It begins like zlib, and only its second half can be packed.
        var file = new byte[40_000];
        new Random(1).nextBytes(file);
        Arrays.fill(file, 20_000, 40_000, (byte) 7);
        file[0] = 0x78;
        file[1] = (byte) 0x9C;
        String mime = mime(Item.mail("outer")
                .text(0x1013, "<p>See <img src=\"cid:shot@x\"></p>")
                .with(Item.file("shot.png", new byte[] {1}).text(0x3712, "shot@x"))
                .with(Item.file("Übersicht.bin", file).text(0x3712, "unused@x"))
                .with(Item.attached(Item.mail("inner").with(Item.file("deep.txt", new byte[] {'a'}))))
                .with(new Item()
                        .number(0x3705, 7)
                        .text(0x3707, "plan.docx")
                        .text(0x370D, "https://files.example/plan")));

        assertThat(MailParser.parse(streamOf(mime)).attachments())
                .map(Attachment::fileName)
                .containsExactly("Übersicht.bin", "Earlier.eml", "plan.docx.link.txt");
        var copy = new ByteArrayOutputStream();
        MailParser.copyAttachment(streamOf(mime), 0, copy);
        assertThat(copy.toByteArray()).isEqualTo(file);
        assertThat(mime)
                .contains(
                        "multipart/related",
                        "Content-Type: image/png",
                        "Content-ID: <shot@x>",
                        "Subject: inner",
                        "deep.txt");
    }

    @Test
    void aSignedMailKeepsItsOwnMime() throws IOException {
        String signed = "Content-Type: multipart/signed; boundary=b\r\n\r\n--b\r\n\r\nSigned words\r\n--b--\r\n";

        assertThat(mime(Item.mail("x")
                        .text(0x001A, "IPM.Note.SMIME.MultipartSigned")
                        .with(Item.file("smime.p7m", signed.getBytes(UTF_8)))))
                .endsWith("MIME-Version: 1.0\r\n" + signed);
    }

    @Test
    void aMeetingRequestBecomesAnInvitation() throws IOException {
        assertThat(mime(Item.mail("Review")
                                .text(0x001A, "IPM.Schedule.Meeting.Request")
                                .recipient(1, "Lee, Ann", "lee@example.com", "")
                                .time(Item.idOf(Named.START), "2019-06-01T09:00:00Z")
                                .text(Item.idOf(Named.LOCATION), "Room 1, north")
                                .bytes(Item.idOf(Named.MEETING_ID), new byte[] {4, (byte) 0xE0}))
                        .replace("=\r\n", ""))
                .contains(
                        "text/calendar; method=REQUEST",
                        "UID:04E0",
                        "DTSTART:20190601T090000Z",
                        "LOCATION:Room 1\\, north",
                        "mailto:lee@example");
    }

    @Test
    void aMsgPastALimitOrOfAnotherKindGivesNothing() throws IOException {
        Item deep = Item.mail("x");
        for (int level = 0; level < 11; level++) {
            deep = Item.mail("x").with(Item.attached(deep));
        }

        assertThat(MsgFile.toMime(deep.asMsg(), 1 << 20)).isEmpty();
        assertThat(MsgFile.toMime(
                        Item.mail("x").with(Item.file("a", new byte[200_000])).asMsg(), 100_000))
                .isEmpty();
        assertThat(MsgFile.toMime("Not one".getBytes(UTF_8), 100_000)).isEmpty();
    }

    @Test
    void damageAnywhereIsAnIoExceptionAndLeavesMostItemsReadable() throws IOException {
        Path path = files.resolve("a.pst");
        Item mail = Item.mail("x").recipient(1, "Lee", "lee@example.com", "").with(Item.file("a", new byte[1_200]));
        try (var pst = new PstWriter(path, PstWriter.Format.UNICODE)) {
            for (int number = 0; number < 10; number++) {
                pst.add(PstWriter.TOP, mail);
            }
        }
        byte[] whole = Files.readAllBytes(path);
        byte[] msg = mail.asMsg();
        var random = new Random(22);
        int read = 0;
        int converted = 0;
        for (int round = 0; round < 100; round++) {
            Files.write(path, damaged(whole, random));
            read += mailsIn(path).size();
            converted += MsgFile.toMime(damaged(msg, random), 1 << 20).isPresent() ? 1 : 0;
        }

        assertThat(read).isBetween(700, 999);
        assertThat(converted).isBetween(30, 99);
    }

    /** Tika's and POI's test files were written by Outlook. Name a directory of such files with {@code -Doutlook.samples}. */
    @Test
    @EnabledIfSystemProperty(named = "outlook.samples", matches = ".+")
    void realFilesGiveMailWithText() throws IOException {
        List<byte[]> mails = new ArrayList<>();
        try (DirectoryStream<Path> samples =
                Files.newDirectoryStream(Path.of(System.getProperty("outlook.samples")), "*.{msg,pst,ost}")) {
            for (Path sample : samples) {
                mails.addAll(
                        sample.toString().endsWith(".msg")
                                ? List.of(MsgFile.toMime(Files.readAllBytes(sample), 1 << 28)
                                        .orElseThrow())
                                : mailsIn(sample));
            }
        }

        assertThat(mails)
                .isNotEmpty()
                .allSatisfy(mail -> assertThat(MailParser.parse(new ByteArrayInputStream(mail))
                                .body()
                                .text())
                        .isNotBlank());
    }

    private static byte[] damaged(byte[] whole, Random random) {
        byte[] bytes = whole.clone();
        random.ints(8, 0, bytes.length).forEach(at -> bytes[at] = (byte) random.nextInt());
        return bytes;
    }

    private static List<byte[]> mailsIn(Path path) throws IOException {
        List<byte[]> mails = new ArrayList<>();
        PstFile file;
        try {
            file = PstFile.open(path);
        } catch (IOException damaged) {
            return mails;
        }
        try (file) {
            file.forEachItem((item, folder) -> {
                var out = new ByteArrayOutputStream();
                try {
                    file.item(item).asMime().writeTo(out, 1 << 28);
                } catch (IOException damaged) {
                    return;
                }
                mails.add(out.toByteArray());
            });
        }
        return mails;
    }

    @SuppressWarnings("ByteBufferBackingArray")
    private static Item rtf(String text) {
        byte[] bytes = text.getBytes(UTF_8);
        return Item.mail("x")
                .without(0x1000)
                .bytes(
                        0x1009,
                        Item.little(16 + bytes.length)
                                .putInt(bytes.length + 12)
                                .putInt(bytes.length)
                                .put("MELA".getBytes(UTF_8))
                                .putInt(0)
                                .put(bytes)
                                .array());
    }

    /** Every format must give the same bytes. */
    private String mime(Item mail) throws IOException {
        String mime = new String(MsgFile.toMime(mail.asMsg(), 1 << 20).orElseThrow(), UTF_8);
        for (PstWriter.Format format : PstWriter.Format.values()) {
            Path path = Files.createTempFile(files, "", ".pst");
            try (var pst = new PstWriter(path, format)) {
                pst.add(PstWriter.TOP, mail);
            }
            assertThat(mailsIn(path))
                    .as("%s", format)
                    .map(bytes -> new String(bytes, UTF_8))
                    .containsExactly(mime);
        }
        return mime;
    }

    private ParsedMail parsed(Item mail) throws IOException {
        return MailParser.parse(streamOf(mime(mail)));
    }

    private static InputStream streamOf(String mime) {
        return new ByteArrayInputStream(mime.getBytes(UTF_8));
    }
}
