package org.mailfathom.platform.documents;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import com.google.common.io.Resources;
import java.awt.Color;
import java.awt.Graphics2D;
import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.apache.pdfbox.Loader;
import org.apache.pdfbox.cos.COSName;
import org.apache.pdfbox.cos.COSStream;
import org.apache.pdfbox.pdmodel.PDDocument;
import org.apache.pdfbox.pdmodel.PDResources;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.mailfathom.testing.Scans;

class PagedPictureTest {
    @TempDir
    Path directory;

    @ParameterizedTest
    @ValueSource(strings = {"png", "jpeg", "gif", "bmp", "tiff"})
    void eachFormatIsKnownByItsBytes(String format) throws IOException {
        BufferedImage shown = shown(Scans.encode(withADarkCorner(90, 60), format), 0);

        assertThat(describe(shown)).isEqualTo("90x60 top left");
    }

    @ParameterizedTest
    @CsvSource({
        "1, 90x60 top left",
        "2, 90x60 top right",
        "3, 90x60 bottom right",
        "4, 90x60 bottom left",
        "5, 60x90 top left",
        "6, 60x90 top right",
        "7, 60x90 bottom right",
        "8, 60x90 bottom left",
        "0, 90x60 top left"
    })
    void aPhotoIsTurnedAsItsCameraSays(int orientation, String expected) throws IOException {
        byte[] photo = Scans.withOrientation(Scans.encode(withADarkCorner(90, 60), "jpeg"), orientation);

        assertThat(describe(shown(photo, 0))).isEqualTo(expected);
    }

    /** ImageMagick wrote these from the same picture. The fax has half as many rows, at half the resolution. */
    @ParameterizedTest
    @ValueSource(strings = {"cmyk.jpg", "lossy.webp", "lossless.webp", "fax.tif"})
    void whatTheJdkCannotWriteIsReadToo(String name) throws IOException {
        byte[] file = Resources.toByteArray(Resources.getResource(PagedPictureTest.class, name));

        assertThat(describe(shown(file, 0))).isEqualTo("90x60 top left");
    }

    @Test
    void eachPageOfATiffOrAPdfIsItsOwn() throws IOException {
        BufferedImage second = Scans.turned(withADarkCorner(300, 600), 180, BufferedImage.TYPE_BYTE_BINARY);

        assertThat(describe(shown(Scans.tiff(withADarkCorner(90, 60), second), 1)))
                .endsWith("bottom right");
        assertThat(describe(shown(Scans.pdf(List.of("Typed", second)), 1))).endsWith("bottom right");
        assertThat(shown(Scans.pdf(List.of("Typed", second)), 0).getHeight()).isBetween(1_567, 1_568);
    }

    @Test
    void aScanInJbig2IsDrawn() throws IOException {
        try (PDDocument pdf = Loader.loadPDF(Scans.pdf(List.of(withADarkCorner(96, 96))))) {
            PDResources resources = pdf.getPage(0).getResources();
            COSStream scan = resources
                    .getXObject(Iterables.getOnlyElement(resources.getXObjectNames()))
                    .getCOSObject();
            byte[] rows;
            try (InputStream in = scan.createRawInputStream()) {
                rows = in.readAllBytes();
            }
            // A segment that describes the page, and a generic region whose rows are coded as in a fax.
            ByteBuffer segments = ByteBuffer.allocate(59 + rows.length);
            segments.putInt(0)
                    .put(new byte[] {48, 0, 1})
                    .putInt(19)
                    .putInt(96)
                    .putInt(96)
                    .put(new byte[11]);
            segments.putInt(1)
                    .put(new byte[] {38, 0, 1})
                    .putInt(18 + rows.length)
                    .putInt(96)
                    .putInt(96)
                    .put(new byte[9])
                    .put((byte) 1)
                    .put(rows);
            try (OutputStream out = scan.createRawOutputStream()) {
                out.write(segments.array());
            }
            scan.setItem(COSName.FILTER, COSName.JBIG2_DECODE);
            scan.removeItem(COSName.DECODE_PARMS);
            var file = new ByteArrayOutputStream();
            pdf.save(file);

            assertThat(describe(shown(file.toByteArray(), 0))).matches("\\d+x\\d+ top left");
        }
    }

    @Test
    void whatIsDrawnOnNothingGetsABackgroundOnWhichItShows() throws IOException {
        for (Color ink : List.of(Color.BLACK, Color.WHITE)) {
            var logo = new BufferedImage(10, 10, BufferedImage.TYPE_INT_ARGB);
            logo.setRGB(5, 5, ink.getRGB());

            BufferedImage shown = shown(Scans.encode(logo, "png"), 0);

            assertThat(isDark(shown, 5, 5)).isEqualTo(ink.equals(Color.BLACK)).isNotEqualTo(isDark(shown, 0, 0));
        }
    }

    @Test
    void aLargePictureIsScaledToFitAndASliverKeepsARow() throws IOException {
        assertThat(describe(shown(Scans.encode(withADarkCorner(4_000, 500), "bmp"), 0)))
                .isEqualTo("1568x196 top left");
        assertThat(shown(Scans.encode(withADarkCorner(9_000, 1), "png"), 0).getHeight())
                .isEqualTo(1);
    }

    @Test
    void evenNoiseFitsInAResult() throws IOException {
        var noise = new BufferedImage(1_568, 1_568, BufferedImage.TYPE_INT_RGB);
        noise.setRGB(0, 0, 1_568, 1_568, new Random(1).ints(1_568 * 1_568).toArray(), 0, 1_568);

        RenderedPage page = RenderedPage.of(noise, 1);

        assertThat(page.mediaType()).isEqualTo("image/jpeg");
        assertThat(page.base64().length()).isLessThan(1_000_000);
    }

    private BufferedImage shown(byte[] file, int index) throws IOException {
        try (PagedPicture picture = PagedPicture.open(Files.write(directory.resolve("file"), file))) {
            return picture.draw(index, PagedPicture.Purpose.SHOWING);
        }
    }

    private static BufferedImage withADarkCorner(int width, int height) {
        var picture = new BufferedImage(width, height, BufferedImage.TYPE_3BYTE_BGR);
        Graphics2D canvas = picture.createGraphics();
        canvas.fillRect(0, 0, width, height);
        canvas.clearRect(0, 0, width / 3, height / 3);
        return picture;
    }

    private static String describe(BufferedImage picture) {
        int right = picture.getWidth() - 6;
        int bottom = picture.getHeight() - 6;
        return picture.getWidth() + "x" + picture.getHeight()
                + (isDark(picture, 5, 5) ? " top left" : "")
                + (isDark(picture, right, 5) ? " top right" : "")
                + (isDark(picture, 5, bottom) ? " bottom left" : "")
                + (isDark(picture, right, bottom) ? " bottom right" : "");
    }

    private static boolean isDark(BufferedImage picture, int x, int y) {
        return new Color(picture.getRGB(x, y)).getGreen() < 128;
    }
}
