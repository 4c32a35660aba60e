package org.mailfathom.mail.mime;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.mailfathom.mail.mime.MimeTestMails.bytesOf;
import static org.mailfathom.mail.mime.MimeTestMails.file;
import static org.mailfathom.mail.mime.MimeTestMails.multipart;
import static org.mailfathom.mail.mime.MimeTestMails.parse;
import static org.mailfathom.mail.mime.MimeTestMails.textOf;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.bouncycastle.cms.CMSException;
import org.bouncycastle.cms.CMSProcessableByteArray;
import org.bouncycastle.cms.CMSSignedDataGenerator;
import org.junit.jupiter.api.Test;

class TnefAndSmimeTest {
    private static final String SMIME = "application/pkcs7-mime; name=smime.p7m";

    static byte[] winmail() {
        return tnef(
                attribute(2, 0x00069002, new byte[14]),
                attribute(2, 0x00018010, "plan.txt\0".getBytes(UTF_8)),
                attribute(2, 0x0006800F, "Go north.".getBytes(UTF_8)));
    }

    static byte[] signed(String entity) {
        try {
            return new CMSSignedDataGenerator()
                    .generate(new CMSProcessableByteArray(entity.getBytes(UTF_8)), true)
                    .getEncoded();
        } catch (IOException | CMSException e) {
            throw new IllegalStateException(e);
        }
    }

    @Test
    void filesInsideWinmailDatAreListedAndReadable() throws IOException {
        String mail = multipart("mixed", "\r\nHi", file("application/ms-tnef; name=winmail.dat", winmail()));
        assertThat(parse(mail).attachments()).containsExactly(new Attachment("plan.txt", "text/plain", 9));
        assertThat(textOf(mail, 0)).isEqualTo("Go north.");
    }

    @Test
    void theTextInsideWinmailDatIsUsedIfTheMailHasNone() {
        byte[] text = "<p>Go north</p> ".getBytes(UTF_8);
        byte[] properties = little(16 + text.length)
                .putInt(1)
                .putInt(0x1013_0102)
                .putInt(1)
                .putInt(text.length)
                .put(text)
                .array();
        assertThat(parse(file("application/ms-tnef", tnef(attribute(1, 0x00069003, properties))))
                        .body()
                        .text())
                .isEqualTo("Go north");
    }

    @Test
    void anOutlookItemInsideWinmailDatIsAFileWithinIt() throws IOException {
        int length = 16 + winmail().length;
        byte[] properties = little(16 + ((length + 3) / 4 * 4))
                .putInt(1)
                .putInt(0x3701_000D)
                .putInt(1)
                .putInt(length)
                .put(new byte[16])
                .put(winmail())
                .array();
        byte[] wrapper = tnef(attribute(2, 0x00069002, new byte[14]), attribute(2, 0x00069005, properties));
        Map<String, byte[]> files = new HashMap<>();

        assertThat(AttachmentTextExtractor.ofTnef(
                        new ByteArrayInputStream(wrapper),
                        (name, type, content) -> files.put(name, content.readAllBytes())))
                .isPresent();
        assertThat(files).containsOnlyKeys("message.tnef");
        assertThat(files.get("message.tnef")).isEqualTo(winmail());
    }

    @Test
    void aDamagedWinmailDatStaysAnAttachment() throws IOException {
        byte[] cut = Arrays.copyOf(winmail(), winmail().length - 5);
        String mail = multipart("mixed", "\r\nHi", file("application/ms-tnef; name=winmail.dat", cut));
        assertThat(parse(mail).attachments())
                .containsExactly(new Attachment("winmail.dat", "application/ms-tnef", cut.length));
        assertThat(bytesOf(mail, 0)).isEqualTo(cut);
    }

    @Test
    void aWinmailDatThatClaimsEndlessEmptyValuesStaysAnAttachment() {
        byte[] properties = little(12)
                .putInt(1)
                .putInt(0x0037_1001)
                .putInt(Integer.MAX_VALUE)
                .array();
        assertThat(parse(file("application/ms-tnef", tnef(attribute(1, 0x00069003, properties))))
                        .attachments())
                .extracting(Attachment::fileName)
                .containsExactly("winmail.dat");
    }

    @Test
    void opaqueSignedMailIsReadableAndNotCalledVerified() throws IOException {
        String mail = file(
                SMIME + "; smime-type=signed-data",
                signed(multipart("mixed", "\r\nSigned words", file("application/pdf", new byte[5_000]))));
        assertThat(parse(mail).body().text()).isEqualTo("Signed words");
        assertThat(parse(mail).authenticationResults()).isEmpty();
        assertThat(parse(mail).limitations()).isEmpty();
        assertThat(bytesOf(mail, 0)).hasSize(5_000);
    }

    @Test
    void damagedSignedDataStaysAnAttachment() {
        ParsedMail mail = parse(file(SMIME + "; smime-type=signed-data", new byte[40]));
        assertThat(mail.attachments()).extracting(Attachment::fileName).containsExactly("smime.p7m");
        assertThat(mail.limitations()).containsExactly(ParseLimitation.DAMAGED);
    }

    @Test
    void encryptedMailIsReportedAsEncrypted() {
        byte[] envelopedData = {
            0x30, -128, 6, 9, 0x2A, -122, 0x48, -122, -9, 0x0D, 1, 7, 3, -96, -128, 0x30, -128, 2, 1, 0, 0x31, 9
        };
        for (String mail : List.of(
                file(SMIME, envelopedData),
                file(SMIME + "; smime-type=enveloped-data", new byte[9]),
                multipart("encrypted", "Content-Type: application/pgp-encrypted\r\n\r\nVersion: 1"),
                "\r\n-----BEGIN PGP MESSAGE-----\r\n\r\nabc")) {
            assertThat(parse(mail).limitations()).containsExactly(ParseLimitation.ENCRYPTED);
        }
    }

    private static byte[] tnef(byte[]... attributes) {
        var out = new ByteArrayOutputStream();
        out.writeBytes(little(6).putInt(0x223E9F78).array());
        Arrays.stream(attributes).forEach(out::writeBytes);
        return out.toByteArray();
    }

    private static byte[] attribute(int level, int id, byte[] data) {
        int sum = IntStream.range(0, data.length).map(i -> data[i] & 0xFF).sum();
        return little(11 + data.length)
                .put((byte) level)
                .putInt(id)
                .putInt(data.length)
                .put(data)
                .putShort((short) sum)
                .array();
    }

    private static ByteBuffer little(int size) {
        return ByteBuffer.allocate(size).order(ByteOrder.LITTLE_ENDIAN);
    }
}
