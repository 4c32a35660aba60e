package org.mailfathom.platform.attachments;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import com.google.common.io.Resources;
import com.google.common.primitives.Bytes;
import java.awt.Color;
import java.awt.image.BufferedImage;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import javax.imageio.ImageIO;
import org.apache.pdfbox.pdmodel.graphics.color.PDDeviceGray;
import org.apache.pdfbox.pdmodel.graphics.color.PDDeviceRGB;
import org.junit.jupiter.api.Test;
import org.mailfathom.mail.mailbox.EmailSummary;
import org.mailfathom.platform.lifecycle.MirrorTestBase;
import org.mailfathom.testing.Documents;
import org.mailfathom.testing.Mail;
import org.mailfathom.testing.Scans;

class AttachmentImagesTest extends MirrorTestBase {
    @Test
    void aPageIsShownToWhoeverMayReadItsMailAndAnyOtherFileSaysWhyNot() throws IOException {
        byte[] png = Scans.encode(Scans.page(300, 200, "Hello"), "png");
        byte[] bomb = Scans.encode(Scans.page(1, 1), "gif");
        // The size of the screen, and then that of the frame, which follows the comma.
        int frame = Bytes.indexOf(bomb, new byte[] {',', 0, 0, 0, 0, 1, 0, 1, 0});
        Arrays.fill(bomb, 6, 10, (byte) 0x7f);
        Arrays.fill(bomb, frame + 5, frame + 9, (byte) 0x7f);
        imap.deliver(Mail.about("files")
                .with("two.pdf", "application/octet-stream", Scans.pdf(List.of("One", Scans.page(600, 300, "Two"))))
                .with("photo.jpg", "image/jpeg", "\0\0\0\030ftypheic\0\0\0\0mif1heic".getBytes(UTF_8))
                .with("bomb.gif", "image/gif", bomb)
                .with("locked.pdf", "application/pdf", Documents.pdf("private", "secret"))
                .with("cut.png", "image/png", Arrays.copyOf(png, 60))
                .with("pasted.docx", "application/octet-stream", Documents.wordWithPictures("", png))
                .with("typed.docx", "application/octet-stream", Documents.word("Typed")));
        server.moreSettings = "ocr: {enabled: false}";
        server.moreCredentials = "{name: guest, apiKey: 'file:other-key', accounts: []}";
        server.mirror(imap);
        List<String> ids = server.only("").attachments().stream()
                .map(file -> file.attachmentId().value())
                .toList();

        AttachmentImages.Shown shown = show("assistant", ids.getFirst(), 2);

        assertThat(List.of(
                        shown.fileName(),
                        shown.page(),
                        shown.pageCount(),
                        shown.image().mediaType()))
                .isEqualTo(List.of("two.pdf", 2, 2, "image/png"));
        BufferedImage image = imageOf(shown);
        assertThat(image.getWidth()).isCloseTo(2 * image.getHeight(), within(2));
        assertThatThrownBy(() -> show("guest", ids.getFirst(), 1)).hasMessageStartingWith("not_found");
        assertThatThrownBy(() -> show("assistant", ids.getFirst(), 3))
                .hasMessageContainingAll("invalid_argument", "has 2 pages");
        assertThatThrownBy(() -> show("assistant", ids.get(1), 1))
                .hasMessageContainingAll("invalid_argument", "image/heic");
        assertThatThrownBy(() -> show("assistant", ids.get(2), 1))
                .hasMessageContainingAll("limit_exceeded", "32639 by 32639");
        assertThatThrownBy(() -> show("assistant", ids.get(3), 1)).hasMessageContaining("password");
        assertThatThrownBy(() -> show("assistant", ids.get(4), 1)).hasMessageContaining("damaged");
        assertThat(imageOf(show("assistant", ids.get(5), 1)).getWidth()).isEqualTo(300);
        assertThatThrownBy(() -> show("assistant", ids.get(6), 1))
                .hasMessageContainingAll("invalid_argument", "nothing to show");
    }

    /** ImageMagick wrote these, each with a corner of another shade. The coloured one is decoded in two strips. */
    @Test
    void jpeg2000IsShownByItselfAndInAPdf() throws IOException {
        byte[] colour = Resources.toByteArray(Resources.getResource(AttachmentImagesTest.class, "colour.jp2"));
        byte[] grey = Resources.toByteArray(Resources.getResource(AttachmentImagesTest.class, "grey.j2k"));
        imap.deliver(Mail.about("files")
                .with("a.jp2", "image/jp2", colour)
                .with("a.pdf", "application/pdf", Scans.pdfOfJpeg2000(colour, 1_500, 1_600, PDDeviceRGB.INSTANCE))
                .with("b.j2k", "image/jp2", grey)
                .with("b.pdf", "application/pdf", Scans.pdfOfJpeg2000(grey, 90, 60, PDDeviceGray.INSTANCE)));
        server.moreSettings = "ocr: {enabled: false}";
        server.mirror(imap);

        for (EmailSummary.File file : server.only("").attachments()) {
            BufferedImage image = imageOf(show("assistant", file.attachmentId().value(), 1));
            var corner = new Color(image.getRGB(image.getWidth() - 6, image.getHeight() - 6));
            var rest = new Color(image.getRGB(5, image.getHeight() - 6));
            assertThat(List.of(corner.getRed() > 128, corner.getBlue() > 128, rest.getBlue() > 128))
                    .as(file.fileName())
                    .containsExactly(file.fileName().startsWith("a"), false, true);
        }
    }

    private static BufferedImage imageOf(AttachmentImages.Shown shown) throws IOException {
        return ImageIO.read(new ByteArrayInputStream(
                Base64.getDecoder().decode(shown.image().base64())));
    }

    private AttachmentImages.Shown show(String credential, String attachmentId, int page) {
        return server.as(credential, AttachmentImages.class, images -> images.show(attachmentId, page));
    }
}
