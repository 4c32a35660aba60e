package org.mailfathom.platform.documents;

import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Base64;
import javax.imageio.IIOImage;
import javax.imageio.ImageIO;
import javax.imageio.ImageWriteParam;
import javax.imageio.ImageWriter;
import javax.imageio.stream.MemoryCacheImageOutputStream;

/** One page of a picture or a PDF, as a PNG or a JPEG that every MCP client takes. */
public record RenderedPage(int pageCount, String mediaType, String base64) {
    /** A PNG keeps letters sharp. One that is larger than this is most likely of a photo. */
    private static final int MAX_PNG_BYTES = 400_000;

    /** In base64, this is under the 1 MB to which some clients limit a result. */
    private static final int MAX_JPEG_BYTES = 700_000;

    static RenderedPage of(BufferedImage page, int pageCount) throws IOException {
        String format = "png";
        byte[] bytes = encode(page, format, 0.5f);
        for (int percent = 85;
                bytes.length > (format.equals("png") ? MAX_PNG_BYTES : MAX_JPEG_BYTES) && percent > 0;
                percent -= 20) {
            format = "jpeg";
            bytes = encode(page, format, percent / 100f);
        }
        return new RenderedPage(
                pageCount, "image/" + format, Base64.getEncoder().encodeToString(bytes));
    }

    private static byte[] encode(BufferedImage page, String format, float quality) throws IOException {
        ImageWriter writer = ImageIO.getImageWritersByFormatName(format).next();
        ImageWriteParam compression = writer.getDefaultWriteParam();
        compression.setCompressionMode(ImageWriteParam.MODE_EXPLICIT);
        compression.setCompressionQuality(quality);
        var bytes = new ByteArrayOutputStream();
        try (var out = new MemoryCacheImageOutputStream(bytes)) {
            writer.setOutput(out);
            writer.write(null, new IIOImage(page, null, null), compression);
        } finally {
            writer.dispose();
        }
        return bytes.toByteArray();
    }
}
