package org.mailfathom.platform.documents;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.awt.image.BufferedImage;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** The pages of a picture or a PDF, or the pictures of an Office file. Only the child process opens one. The first page has the index 0. */
interface PagedPicture extends Closeable {
    /** The largest sensors in phones have 108 million, unless they are set to more. */
    long MAX_PIXELS = 120_000_000;

    /** What a page is drawn for. */
    enum Purpose {
        /** Models scale a longer side down to about this. */
        SHOWING(1_568, Integer.MAX_VALUE),
        /** Tesseract takes sides of up to 32,767 pixels. An A4 page at 300 dpi has 8.7 million. */
        OCR(30_000, 9_000_000);

        private final int maxSide;
        private final int maxPixels;

        Purpose(int maxSide, int maxPixels) {
            this.maxSide = maxSide;
            this.maxPixels = maxPixels;
        }

        /** The scale that is wanted, or the largest that fits. */
        double fit(double wanted, double width, double height) {
            return Math.min(
                    wanted, Math.min(maxSide / Math.max(width, height), Math.sqrt(maxPixels / (width * height))));
        }
    }

    /** It goes by the bytes, since senders often give a wrong name or type. */
    static PagedPicture open(Path file) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            if (new String(in.readNBytes(1_024), ISO_8859_1).contains("%PDF-")) {
                return new PdfPages(file);
            }
        }
        return ImagePages.open(file) instanceof ImagePages picture ? picture : OfficePictures.open(file);
    }

    /** Refuses a pixel bomb. Of any other picture, it says which nth row and column to decode, so as to get no more than that many pixels. */
    static int subsampling(int width, int height, int maxDecoded) {
        long pixels = (long) width * height;
        if (pixels > MAX_PIXELS) {
            throw new UnreadablePictureException(
                    ExtractionStatus.TOO_COMPLEX,
                    "The picture is too large: it has " + width + " by " + height + " pixels, and the limit is "
                            + MAX_PIXELS / 1_000_000 + " million.");
        }
        return Math.max(1, (int) Math.ceil(Math.sqrt((double) pixels / maxDecoded)));
    }

    int pageCount() throws IOException;

    /** Whether the page may show text that is stored only as a picture. */
    boolean needsOcr(int index) throws IOException;

    /** Upright and opaque. For OCR it is of {@code TYPE_BYTE_GRAY}. */
    BufferedImage draw(int index, Purpose purpose) throws IOException;
}
