package org.mailfathom.mail.search;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;
import static org.mailfathom.platform.lifecycle.TestServer.eventually;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ListMultimap;
import java.awt.Color;
import java.awt.GradientPaint;
import java.awt.Graphics2D;
import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.mailfathom.mail.mailbox.EmailSummary;
import org.mailfathom.mail.reading.AttachmentReadingService;
import org.mailfathom.mail.reading.AttachmentTextStore;
import org.mailfathom.platform.config.SettingsFile;
import org.mailfathom.platform.encryption.EncryptionKey;
import org.mailfathom.platform.lifecycle.MirrorTestBase;
import org.mailfathom.platform.lifecycle.TestServer;
import org.mailfathom.platform.maintenance.EncryptionConversion;
import org.mailfathom.platform.search.SearchIndexes;
import org.mailfathom.testing.Documents;
import org.mailfathom.testing.Mail;
import org.mailfathom.testing.Residue;
import org.mailfathom.testing.Scans;

class AttachmentOcrTest extends MirrorTestBase {
    private static final int GRAY = BufferedImage.TYPE_BYTE_GRAY;
    private static final String BYTES = "application/octet-stream";

    @TempDir
    Path keys;

    @Test
    void scansAndPhotosAreFoundByTheirWordsHoweverTheyLie() throws IOException {
        BufferedImage blank = Scans.page(600, 200);
        Map<String, byte[]> files = ImmutableMap.<String, byte[]>builder()
                .put("walrus.png", Scans.encode(receiptFor("walrus"), "png"))
                .put("pelican.jpg", Scans.encode(inShadow(Scans.turned(receiptFor("pelican"), 7, GRAY)), "jpeg"))
                .put("badger.png", Scans.encode(Scans.turned(receiptFor("badger"), 180, GRAY), "png"))
                .put("gazelle.gif", Scans.encode(Scans.turned(receiptFor("gazelle"), 270, GRAY), "gif"))
                .put("lobster.tif", Scans.tiff(blank, receiptFor("lobster")))
                .put("ostrich.pdf", Scans.pdf(List.of(receiptFor("ostrich"))))
                .put("panther.pdf", Scans.pdf(List.of("A typed letter", receiptFor("panther"))))
                .buildOrThrow();
        Mail mail = Mail.about("scans");
        for (String name : files.keySet()) {
            mail = mail.with(
                    "file" + name.substring(name.indexOf('.')),
                    name.endsWith("pdf") ? "application/pdf" : "image/png",
                    files.get(name));
        }
        imap.deliver(mail);
        imap.deliver(Mail.about("no words")
                .with("blank.png", "image/png", Scans.encode(blank, "png"))
                .with("logo.png", "image/png", Scans.encode(Scans.page(180, 80, "Initech"), "png")));
        var zip = new ByteArrayOutputStream();
        try (var out = new ZipOutputStream(zip)) {
            out.putNextEntry(new ZipEntry("inner.png"));
            out.write(Scans.encode(receiptFor("dolphin"), "png"));
        }
        imap.deliver(Mail.about("packed").with("scans.zip", "application/zip", zip.toByteArray()));
        imap.deliver(Mail.about("long")
                .with("long.pdf", "application/pdf", Scans.pdf(Collections.nCopies(2_000, receiptFor("tortoise")))));

        mirrorAndAwaitOcr();

        for (String name : files.keySet()) {
            assertThat(server.subjects('"' + name.substring(0, name.indexOf('.')) + '"'))
                    .as(name)
                    .containsExactly("scans");
        }
        assertThat(server.only("subject:scans").attachments())
                .map(this::textOf)
                .allSatisfy(page -> assertThat(page.limitation()).contains("recognized by OCR"));
        assertThat(textOf(server.only("subject:scans").attachments().getLast()).text())
                .startsWith("A typed letter\n\n[Page 2]\nReceipt for one panther\n");
        assertThat(server.only("subject:words").attachments())
                .allSatisfy(file -> assertThatThrownBy(() -> textOf(file)).hasMessageContaining("OCR found no text"));
        assertThat(server.subjects("dolphin")).containsExactly("packed");
        AttachmentReadingService.Page cut =
                textOf(server.only("tortoise").attachments().getFirst());
        assertThat(cut.limitation()).contains("cut off");
        assertThat(cut.text()).contains("[Page 8]").doesNotContain("[Page 9]");
    }

    @Test
    void picturesInOfficeFilesAreReadButALetterheadIsNot() throws IOException {
        String letter = "We thank you for your order. ".repeat(20);
        imap.deliver(Mail.about("pasted")
                .with(
                        "a.docx",
                        BYTES,
                        Documents.wordWithPictures("", png(receiptFor("walrus")), png(receiptFor("badger")))));
        imap.deliver(Mail.about("amid")
                .with(
                        "a.docx",
                        BYTES,
                        Documents.wordWithPictures(letter, png(Scans.page(800, 400, "Receipt for one pelican")))));
        imap.deliver(Mail.about("letterhead")
                .with(
                        "a.docx",
                        BYTES,
                        Documents.wordWithPictures(letter, png(Scans.page(600, 100, "Initech Limited")))));
        imap.deliver(
                Mail.about("sheet").with("a.xls", BYTES, Documents.excelWithPicture(png(receiptFor("gazelle")), true)));
        imap.deliver(Mail.about("rich")
                .with(
                        "a.rtf",
                        BYTES,
                        ("{\\rtf1{\\pict\\pngblip " + HexFormat.of().formatHex(png(receiptFor("lobster"))) + "}}")
                                .getBytes(UTF_8)));

        mirrorAndAwaitOcr();

        assertThat(List.of("walrus", "pelican", "gazelle", "lobster"))
                .flatMap(server::subjects)
                .containsExactly("pasted", "amid", "sheet", "rich");
        assertThat(firstTextOf("badger").text())
                .startsWith("[Picture 1]\nReceipt for one walrus")
                .contains("[Picture 2]");
        assertThat(firstTextOf("subject:letterhead").limitation()).isEmpty();
    }

    @Test
    @Tag("slow")
    void scansAreReadAgainWhenTheSettingsAllowMore() throws IOException {
        imap.deliver(Mail.about("scan")
                .with("a.pdf", BYTES, Scans.pdf(List.of(receiptFor("walrus"), receiptFor("badger")))));
        server.moreSettings = "ocr: {maxPages: 1}";
        mirrorAndAwaitOcr();
        assertThat(server.subjects("badger")).isEmpty();
        assertThat(firstTextOf("walrus").limitation()).contains("cut off");

        server.moreSettings = "";
        server.mirror(imap);

        // OCR gives way to searches, so this waits without any.
        await().atMost(Duration.ofMinutes(2)).until(() -> dueAgain().isEmpty());
        assertThat(firstTextOf("subject:scan").text()).contains("badger");
        eventually(() -> assertThat(server.subjects("badger")).containsExactly("scan"));
        assertThat(firstTextOf("badger").limitation()).contains("recognized by OCR");

        Files.createFile(server.home.directory().resolve("deu.traineddata"));
        server.moreSettings = "ocr: {enabled: false, languages: [deu], dataDirectory: .}";
        server.mirror(imap);
        assertThat(dueAgain().values()).containsExactly(0);
    }

    @Test
    @Tag("slow")
    void aScanInAnEncryptedHomeIsFoundByMeaningThoughItsMailWasEmbeddedFirst() throws Exception {
        TestServer.assumeH2();
        TestServer.assumeLucene();
        imap.deliver(Mail.about("0001")
                .with(
                        "a.docx",
                        BYTES,
                        Documents.wordWithPictures(
                                "",
                                png(Scans.page(
                                        700,
                                        200,
                                        "Tenancy agreement. The landlord lets",
                                        "the flat to Quillfeather for a monthly rent.")))));
        Files.writeString(keys.resolve("key"), EncryptionKey.generate());

        server.search = "semantic: local";
        server.moreSettings = "ocr: {enabled: false}";
        server.mirror(imap);
        server.awaitVectors();

        server.stop();
        String encrypted = "storage: {tokenKey: 'file:third-key', encryptionKey: 'file:" + keys.resolve("key") + "'}\n";
        server.moreSettings = encrypted + "ocr: {enabled: false}";
        server.configure();
        new EncryptionConversion(SettingsFile.read(server.home), false, (done, total) -> {}).encrypt();
        server.start(TestServer.account("work", imap));
        eventually(() -> {
            server.runJobs();
            assertThat(server.bean(SearchIndexes.class).isRebuilding()).isFalse();
        });

        server.moreSettings = encrypted;
        mirrorAndAwaitOcr();
        server.awaitVectors();

        assertThat(server.found("apartment lease")).containsExactly("0001");
        assertThat(server.subjects("quillfeather")).containsExactly("0001");
        server.stop();
        assertThat(Residue.of("quillfeather", server.home.directory())).isEmpty();
    }

    @Test
    void whereTesseractCannotStartTheTypedTextIsStillRead() throws IOException {
        server.moreSettings = "ocr: {languages: [deu], dataDirectory: .}";
        Path data = Files.createFile(server.home.directory().resolve("deu.traineddata"));
        server.mirror(imap);
        Files.delete(data);
        imap.deliver(
                Mail.about("scan").with("a.pdf", BYTES, Scans.pdf(List.of("A typed letter", receiptFor("walrus")))));
        server.awaitMirror();

        assertThat(firstTextOf("").text()).isEqualTo("A typed letter");
        assertThat(firstTextOf("").limitation()).contains("OCR has not read");
    }

    @Test
    void withOcrOffAScanIsOnlyNamedAsOne() throws IOException {
        server.moreSettings = "ocr: {enabled: false}";
        imap.deliver(Mail.about("scan").with("scan.png", "image/png", Scans.encode(receiptFor("walrus"), "png")));
        server.mirror(imap);
        server.awaitFiles();

        assertThatThrownBy(() -> textOf(server.only("").attachments().getFirst()))
                .hasMessageContaining("OCR has not read it");
    }

    private void mirrorAndAwaitOcr() throws IOException {
        server.mirror(imap);
        server.awaitFiles();
        await().atMost(Duration.ofMinutes(2))
                .until(() -> server.bean(AttachmentOcr.class).withScans().isEmpty());
    }

    private AttachmentReadingService.Page textOf(EmailSummary.File file) {
        return server.call(
                AttachmentReadingService.class,
                reading -> reading.read(file.attachmentId().value(), null));
    }

    private AttachmentReadingService.Page firstTextOf(String query) {
        return textOf(server.only(query).attachments().getFirst());
    }

    private ListMultimap<Long, Integer> dueAgain() {
        return server.bean(AttachmentTextStore.class).recognizedUnderOlderSettings(Long.MAX_VALUE, 10);
    }

    private static byte[] png(BufferedImage picture) throws IOException {
        return Scans.encode(picture, "png");
    }

    private static BufferedImage receiptFor(String word) throws IOException {
        return Scans.page(
                600, 220, "Receipt for one " + word, "Total 21.49 paid by card", "Thank you for shopping here");
    }

    /** On the right, the paper is darker than one threshold for the whole picture would take for white. */
    private static BufferedImage inShadow(BufferedImage picture) {
        Graphics2D canvas = picture.createGraphics();
        canvas.setPaint(new GradientPaint(0, 0, new Color(0, 0, 0, 0), picture.getWidth(), 0, new Color(0, 0, 0, 190)));
        canvas.fillRect(0, 0, picture.getWidth(), picture.getHeight());
        return picture;
    }
}
