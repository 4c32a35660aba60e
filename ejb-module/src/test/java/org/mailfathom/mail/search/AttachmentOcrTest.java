package org.mailfathom.mail.search;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.google.common.collect.ImmutableMap;
import java.awt.Color;
import java.awt.GradientPaint;
import java.awt.Graphics2D;
import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.mailfathom.mail.mailbox.EmailSummary;
import org.mailfathom.mail.reading.AttachmentReadingService;
import org.mailfathom.platform.lifecycle.MirrorTestBase;
import org.mailfathom.testing.Mail;
import org.mailfathom.testing.Scans;

class AttachmentOcrTest extends MirrorTestBase {
    private static final int GRAY = BufferedImage.TYPE_BYTE_GRAY;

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
