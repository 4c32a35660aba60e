package org.mailfathom.platform.documents;

import java.io.IOException;
import java.io.InputStream;
import java.util.Iterator;
import javax.imageio.ImageIO;
import javax.imageio.ImageReader;
import javax.imageio.stream.MemoryCacheImageInputStream;

/** Tells whether an Office document holds a picture that is worth OCR. It decodes none. */
final class PastedScanFinder extends EmbeddedPictureExtractor {
    /** A letterhead's logo mostly has fewer, and a screenshot or a scan more. */
    private static final int MIN_PIXELS_AMID_TEXT = 300_000;

    private long mostPixels;

    /** Asked after the document has been parsed, with the text that it gave. */
    boolean hasFoundAny(String text) {
        return mostPixels >= (text.length() <= ScannedPageFinder.MAX_CHARACTERS ? 1 : MIN_PIXELS_AMID_TEXT);
    }

    @Override
    void take(InputStream content) throws IOException {
        if (mostPixels >= MIN_PIXELS_AMID_TEXT) {
            return;
        }
        try (var input = new MemoryCacheImageInputStream(content)) {
            Iterator<ImageReader> readers = ImageIO.getImageReaders(input);
            if (readers.hasNext()) {
                ImageReader reader = readers.next();
                reader.setInput(input, true, true);
                if (ImagePages.canHoldText(reader.getWidth(0), reader.getHeight(0))) {
                    mostPixels = Math.max(mostPixels, (long) reader.getWidth(0) * reader.getHeight(0));
                }
                reader.dispose();
            }
        }
    }
}
