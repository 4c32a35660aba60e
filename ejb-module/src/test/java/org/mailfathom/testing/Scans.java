package org.mailfathom.testing;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Streams;
import com.google.common.primitives.Bytes;
import java.awt.Graphics2D;
import java.awt.Rectangle;
import java.awt.RenderingHints;
import java.awt.geom.AffineTransform;
import java.awt.image.BufferedImage;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import javax.imageio.IIOImage;
import javax.imageio.ImageIO;
import javax.imageio.ImageWriter;
import javax.imageio.stream.MemoryCacheImageOutputStream;
import org.apache.pdfbox.cos.COSName;
import org.apache.pdfbox.pdmodel.PDDocument;
import org.apache.pdfbox.pdmodel.PDPage;
import org.apache.pdfbox.pdmodel.PDPageContentStream;
import org.apache.pdfbox.pdmodel.common.PDRectangle;
import org.apache.pdfbox.pdmodel.font.PDType0Font;
import org.apache.pdfbox.pdmodel.graphics.color.PDColorSpace;
import org.apache.pdfbox.pdmodel.graphics.image.CCITTFactory;
import org.apache.pdfbox.pdmodel.graphics.image.PDImageXObject;
import org.apache.pdfbox.rendering.PDFRenderer;

/** Draws pictures and scans for a test to attach. The letters are PDFBox's own font, so no font of the machine is needed. */
public final class Scans {
    private static final String FONT = "/org/apache/pdfbox/resources/ttf/LiberationSans-Regular.ttf";

    private Scans() {}

    /** Black lines of 28 pixels on white. */
    public static BufferedImage page(int width, int height, String... lines) throws IOException {
        try (var pdf = new PDDocument()) {
            var page = new PDPage(new PDRectangle(width, height));
            pdf.addPage(page);
            write(pdf, page, 28, lines);
            return new PDFRenderer(pdf).renderImage(0);
        }
    }

    /** Clockwise, on white, and in the given type of {@link BufferedImage}. */
    public static BufferedImage turned(BufferedImage picture, double degrees, int type) {
        var turn = AffineTransform.getRotateInstance(Math.toRadians(degrees));
        Rectangle bounds =
                turn.createTransformedShape(picture.getRaster().getBounds()).getBounds();
        var turned = new BufferedImage(bounds.width, bounds.height, type);
        Graphics2D canvas = turned.createGraphics();
        canvas.fillRect(0, 0, bounds.width, bounds.height);
        canvas.setRenderingHint(RenderingHints.KEY_INTERPOLATION, RenderingHints.VALUE_INTERPOLATION_BILINEAR);
        canvas.translate(-bounds.x, -bounds.y);
        canvas.drawImage(picture, turn, null);
        return turned;
    }

    public static byte[] encode(BufferedImage picture, String format) throws IOException {
        var bytes = new ByteArrayOutputStream();
        assertThat(ImageIO.write(picture, format, bytes)).isTrue();
        return bytes.toByteArray();
    }

    public static byte[] tiff(BufferedImage... pages) throws IOException {
        var bytes = new ByteArrayOutputStream();
        ImageWriter writer = Streams.stream(ImageIO.getImageWritersByFormatName("tiff"))
                .filter(one -> one.getClass().getName().startsWith("com.sun."))
                .findFirst()
                .orElseThrow();
        try (var out = new MemoryCacheImageOutputStream(bytes)) {
            writer.setOutput(out);
            writer.prepareWriteSequence(null);
            for (BufferedImage page : pages) {
                writer.writeToSequence(new IIOImage(page, null, null), null);
            }
            writer.endWriteSequence();
        }
        return bytes.toByteArray();
    }

    /** Each page is a string, which is typed, or a picture, which is stored as a fax machine would (CCITT). */
    public static byte[] pdf(List<?> pages) throws IOException {
        try (var pdf = new PDDocument()) {
            Map<Object, PDImageXObject> stored = new HashMap<>();
            for (Object content : pages) {
                var page = new PDPage();
                pdf.addPage(page);
                if (content instanceof BufferedImage scan) {
                    if (!stored.containsKey(scan)) {
                        stored.put(
                                scan,
                                CCITTFactory.createFromImage(pdf, turned(scan, 0, BufferedImage.TYPE_BYTE_BINARY)));
                    }
                    page.setMediaBox(new PDRectangle(scan.getWidth() / 3f, scan.getHeight() / 3f));
                    try (var stream = new PDPageContentStream(pdf, page)) {
                        stream.drawImage(stored.get(scan), 0, 0, scan.getWidth() / 3f, scan.getHeight() / 3f);
                    }
                } else {
                    write(pdf, page, 12, content.toString());
                }
            }
            var bytes = new ByteArrayOutputStream();
            pdf.save(bytes);
            return bytes.toByteArray();
        }
    }

    /** A PDF whose one page is that JPEG 2000 file, as many scanners write. */
    public static byte[] pdfOfJpeg2000(byte[] scan, int width, int height, PDColorSpace colors) throws IOException {
        try (var pdf = new PDDocument()) {
            var page = new PDPage(new PDRectangle(width / 3f, height / 3f));
            pdf.addPage(page);
            try (var stream = new PDPageContentStream(pdf, page)) {
                stream.drawImage(
                        new PDImageXObject(
                                pdf, new ByteArrayInputStream(scan), COSName.JPX_DECODE, width, height, 8, colors),
                        0,
                        0,
                        width / 3f,
                        height / 3f);
            }
            var bytes = new ByteArrayOutputStream();
            pdf.save(bytes);
            return bytes.toByteArray();
        }
    }

    /** Puts an EXIF block with that orientation into a JPEG. */
    public static byte[] withOrientation(byte[] jpeg, int orientation) {
        byte[] exif = HexFormat.of()
                .parseHex("ffe100224578696600004d4d002a0000000800010112000300000001000%d000000000000"
                        .formatted(orientation));
        int afterJfif = 20;
        return Bytes.concat(Arrays.copyOf(jpeg, afterJfif), exif, Arrays.copyOfRange(jpeg, afterJfif, jpeg.length));
    }

    private static void write(PDDocument pdf, PDPage page, int size, String... lines) throws IOException {
        try (var stream = new PDPageContentStream(pdf, page);
                InputStream font = PDDocument.class.getResourceAsStream(FONT)) {
            stream.beginText();
            stream.setFont(PDType0Font.load(pdf, font), size);
            stream.newLineAtOffset(size, page.getMediaBox().getHeight() - 2f * size);
            for (String line : lines) {
                stream.showText(line);
                stream.newLineAtOffset(0, -1.5f * size);
            }
            stream.endText();
        }
    }
}
