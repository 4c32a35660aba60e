package org.mailfathom.mail.reading;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.ImmutableMap;
import com.google.common.io.MoreFiles;
import com.google.common.io.Resources;
import com.google.common.primitives.Bytes;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.poi.poifs.filesystem.POIFSFileSystem;
import org.junit.jupiter.api.Test;
import org.mailfathom.mail.AttachmentId;
import org.mailfathom.platform.attachments.AttachedFileTexts;
import org.mailfathom.platform.attachments.Attachments;
import org.mailfathom.platform.blobs.AttachedFile;
import org.mailfathom.platform.blobs.FileStore;
import org.mailfathom.platform.documents.ExtractedText;
import org.mailfathom.platform.documents.ExtractionStatus;
import org.mailfathom.platform.lifecycle.MirrorTestBase;
import org.mailfathom.testing.Archives;
import org.mailfathom.testing.Documents;
import org.mailfathom.testing.Mail;

class InnerFilesTest extends MirrorTestBase {
    private static final String BYTES = "application/octet-stream";
    private static final String RUSSIAN =
            "наименование товара;количество на складе\nсамовар;3\nчайник электрический;12";

    @Test
    void aWordOfAnInnerFileFindsTheMailWhateverHoldsIt() throws IOException {
        Map<String, byte[]> files = new LinkedHashMap<>();
        files.put("a.zip", Archives.zip(Map.of("docs/in.docx", Documents.word("The zeta0 total"))));
        files.put("a.tgz", Archives.compressed("gz", Archives.tar(text(1))));
        files.put("no extension", Archives.zip(Map.of("README", words(2))));
        files.put("a mail", Mail.about("inner").with("in.txt", BYTES, words(3)).bytes());
        files.put("a.msg", outlookMail("in.txt", words(4)));
        files.put("really 7z.zip", Archives.sevenZip(text(5)));
        files.put("export.xls", "<html><body><table><tr><td>The zeta6 total</table>".getBytes(UTF_8));
        files.put("wide.txt", "\uFEFFThe zeta7 total".getBytes(UTF_16LE));
        files.put("unmarked.txt", "The zeta8 total, in a file with no mark of its byte order".getBytes(UTF_16LE));
        files.put("renamed.zip.txt", Archives.zip(text(9)));
        byte[] separator = "\nFrom lee@example.com Mon Mar  2 10:00:00 2026\n".getBytes(UTF_8);
        byte[] last = Mail.about("last").with("in.txt", BYTES, words(10)).bytes();
        files.put(
                "two.mbox",
                Bytes.concat(
                        Arrays.copyOfRange(separator, 1, separator.length),
                        Mail.about("first").bytes(),
                        separator,
                        last));
        byte[] apple = Mail.about("apple").with("in.txt", BYTES, words(11)).bytes();
        files.put("1.emlx", Bytes.concat((apple.length + "\n").getBytes(UTF_8), apple, "<plist/>".getBytes(UTF_8)));
        imap.deliver(Mail.about("mislabelled")
                .with(
                        "a.csv",
                        "text/csv; charset=us-ascii",
                        "вкусные пельмени и сметана".getBytes(Charset.forName("windows-1251"))));
        files.forEach((name, bytes) -> imap.deliver(Mail.about(name).with(name, BYTES, bytes)));
        Map<String, String> samples = Map.of(
                "zip", "gazebo", "in-attached-mail", "pergola", "uuencode", "turbine", "cyrillic-csv", "самовар");
        for (String sample : samples.keySet()) {
            imap.deliver(sample(sample), server.clock.instant());
        }
        server.mirror(imap);
        server.awaitFiles();

        int number = 0;
        for (String name : files.keySet()) {
            assertThat(read(firstFileOf("subject:\"" + name + "\" \"zeta" + number + "\""))
                            .text())
                    .contains("The zeta" + number++ + " total")
                    .doesNotContain("<td>");
        }
        samples.values()
                .forEach(word -> assertThat(read(firstFileOf(word)).text()).contains(word));
        assertThat(server.subjects("пельмени")).containsExactly("mislabelled");
    }

    @Test
    void anInnerFileHasAnIdOfItsOwnWithinTheCallersScope() throws IOException {
        byte[] csv = RUSSIAN.getBytes(Charset.forName("windows-1251"));
        byte[] inner = Archives.zip(
                ImmutableMap.of(
                        "__MACOSX/._x",
                        words(0),
                        "Отчёты/Остатки на складе.csv",
                        csv,
                        "../Договор поставки.txt",
                        words(1)),
                Charset.forName("IBM866"));
        byte[] mail = Mail.about("forwarded")
                .with("inner.zip", "application/zip", inner)
                .bytes();
        imap.deliver(Mail.about("outer").with("outer.7z", BYTES, Archives.sevenZip(Map.of("mail.eml", mail))));
        server.moreCredentials = "{name: guest, apiKey: 'file:other-key', accounts: []}";
        server.mirror(imap);
        String outer = firstFileOf("");
        String id = outer + "-1-1-1";

        assertThat(read(outer).text())
                .contains(
                        "Subject: forwarded",
                        "=== Отчёты/Остатки на складе.csv ===\n[attachmentId: " + id + "]\n" + RUSSIAN,
                        "=== Договор поставки.txt ===")
                .doesNotContain("MACOSX");
        assertThat(read(id).fileName()).isEqualTo("Остатки на складе.csv");
        assertThat(read(id).text()).isEqualTo(RUSSIAN);
        assertThat(server.download(read(id).downloadUrl())).hasValue(csv);
        AttachedFile copy = server.call(
                Attachments.class, attachments -> attachments.named(id).file());
        assertThat(server.bean(FileStore.class).bytesOf(copy.content()).read()).isEqualTo(csv);
        AttachedFile archive = server.call(
                Attachments.class, attachments -> attachments.named(outer).file());
        assertThat(server.bean(AttachedFileTexts.class).of(archive).text())
                .contains(RUSSIAN)
                .doesNotContain("attachmentId");
        assertThatThrownBy(() -> read(outer + "-2")).hasMessageStartingWith("not_found");
        assertThatThrownBy(() -> server.as("guest", AttachmentReadingService.class, reading -> reading.read(id, null)))
                .hasMessageStartingWith("not_found");
        assertThat(MoreFiles.fileTraverser().breadthFirst(server.home.run()))
                .noneMatch(file -> file.toString().matches(".*(members|\\.part)"));
    }

    @Test
    void whatCannotBeReadIsNamedAndCostsNoOtherFile() throws IOException {
        byte[] two = Archives.zip(ImmutableMap.of("open.txt", words(0), "closed.txt", words(1)));
        imap.deliver(Mail.about("zip").with("a.zip", BYTES, Archives.markedEncrypted(two)));

        imap.deliver(Mail.about("short").with("a.zip", BYTES, Arrays.copyOf(two, two.length - 30)));
        imap.deliver(Mail.about("long")
                .with(
                        "a.zip",
                        BYTES,
                        Archives.zip(ImmutableMap.of(
                                "long.txt", ("b ".repeat(499_990) + "last").getBytes(UTF_8), "in.txt", words(3)))));
        imap.deliver(Mail.about("photo").with("a.zip", BYTES, Archives.zip(Map.of("receipt.jpg", words(4)))));
        server.mirror(imap);
        server.awaitFiles();

        var zip = read(firstFileOf("subject:zip"));
        assertThat(zip.text())
                .contains("zeta0", "=== closed.txt ===\n[The file is encrypted")
                .doesNotContain("zeta1");
        assertThat(zip.limitation()).contains("password");

        assertThat(server.subjects("password")).isEmpty();
        assertThat(read(firstFileOf("subject:short")).text()).contains("zeta0", "zeta1");
        assertThat(read(firstFileOf("subject:short")).limitation()).contains("damaged");
        assertThat(read(firstFileOf("subject:long") + "-2").text()).contains("zeta3");
        assertThat(read(firstFileOf("subject:long") + "-1").totalCharacters()).isEqualTo(999_984);

        var id = AttachmentId.parse(firstFileOf("subject:photo")).orElseThrow();
        var photo =
                server.bean(VisibleAttachments.class).find(id, List.of("work")).orElseThrow();
        server.bean(AttachmentTextStore.class)
                .readAgain(
                        photo.email(),
                        0,
                        photo.attachment(),
                        (content, name, read) -> new ExtractedText(ExtractionStatus.RECOGNIZED, "Seen in " + name));
        assertThat(read(id.value()).text()).contains("Seen in receipt.jpg");
        assertThat(read(id.value()).limitation()).contains("OCR");
    }

    @Test
    void aBombIsCutOffAndSaysSo() throws IOException {
        byte[] deep = Archives.zip(text(0));
        for (int level = 0; level < 5; level++) {
            deep = Archives.zip(Map.of("deeper.zip", deep));
        }
        byte[] wide = Archives.overlapping(
                Archives.zip(Map.of("wider.zip", Archives.overlapping(Archives.zip(Map.of("a.mp3", words(0))), 6_000))),
                16);
        Map<String, byte[]> bombs = Map.of("deep.zip", deep, "wide.zip", wide);
        bombs.forEach((name, bytes) -> imap.deliver(Mail.about(name).with(name, BYTES, bytes)));
        server.mirror(imap);

        assertThat(bombs.keySet())
                .allSatisfy(
                        name -> assertThat(read(firstFileOf("filename:" + name)).limitation())
                                .contains("cut off"));
        assertThat(read(firstFileOf("filename:deep.zip")).text()).doesNotContain("zeta0");
    }

    @Test
    void aPastedPictureAndBccAreListed() throws IOException {
        imap.deliver(sample("pasted"), server.clock.instant());
        imap.deliver(sample("bcc"), server.clock.instant());
        server.mirror(imap);

        EmailContent pasted = server.read(server.only("subject:Error")).content();
        assertThat(pasted.attachments()).isEmpty();
        assertThat(pasted.bccAddresses()).isEmpty();
        assertThat(pasted.inlineImages())
                .extracting(EmailContent.File::fileName)
                .containsExactly("screen.png");
        assertThat(server.download(pasted.inlineImages().getFirst().downloadUrl())
                        .orElseThrow())
                .startsWith(0x89, 'P', 'N', 'G');
        assertThat(server.read(server.only("subject:Offer")).content().bccAddresses())
                .containsExactly("lee@example.com");
        assertThat(server.subjects("bcc:lee@example.com")).containsExactly("Offer");
    }

    private String firstFileOf(String query) {
        return server.only(query).attachments().getFirst().attachmentId().value();
    }

    private AttachmentReadingService.Page read(String id) {
        return server.call(AttachmentReadingService.class, reading -> reading.read(id, null));
    }

    private static byte[] sample(String name) throws IOException {
        return Resources.toByteArray(InnerFilesTest.class.getResource(name + ".eml"));
    }

    private static byte[] words(int number) {
        return ("The zeta" + number + " total").getBytes(UTF_8);
    }

    private static Map<String, byte[]> text(int number) {
        return Map.of("in.txt", words(number));
    }

    private static byte[] outlookMail(String fileName, byte[] content) throws IOException {
        try (var file = new POIFSFileSystem()) {
            var attachment = file.getRoot().createDirectory("__attach_version1.0_#00000000");
            file.getRoot().createDocument("__properties_version1.0", new ByteArrayInputStream(new byte[32]));
            file.getRoot()
                    .createDocument("__substg1.0_001A001F", new ByteArrayInputStream("IPM.Note".getBytes(UTF_16LE)));
            file.getRoot()
                    .createDocument(
                            "__substg1.0_1000001F", new ByteArrayInputStream("See the file.".getBytes(UTF_16LE)));
            attachment.createDocument("__properties_version1.0", new ByteArrayInputStream(new byte[8]));
            attachment.createDocument("__substg1.0_3707001F", new ByteArrayInputStream(fileName.getBytes(UTF_16LE)));
            attachment.createDocument("__substg1.0_37010102", new ByteArrayInputStream(content));
            var bytes = new ByteArrayOutputStream();
            file.writeFilesystem(bytes);
            return bytes.toByteArray();
        }
    }
}
