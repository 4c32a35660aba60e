package org.mailfathom.platform.documents;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.drew.imaging.ImageMetadataReader;
import com.drew.imaging.ImageProcessingException;
import com.drew.metadata.exif.ExifIFD0Directory;
import java.awt.geom.AffineTransform;
import java.awt.geom.Rectangle2D;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Iterator;
import javax.imageio.ImageIO;
import javax.imageio.ImageReadParam;
import javax.imageio.ImageReader;
import javax.imageio.stream.ImageInputStream;
import org.jspecify.annotations.Nullable;
import org.mailfathom.platform.core.Texts;

/** Draws a picture with ImageIO. Only a TIFF has several pages: of an animation, the first frame is taken. */
final class ImagePages implements PagedPicture {
    private static final int MAX_DECODED_PIXELS = 16_000_000;

    // An icon, a button or a rule is below one of these.
    private static final int MIN_LONG_SIDE = 200;
    private static final int MIN_SHORT_SIDE = 20;

    /** A picture up to this size is likely from a screen, whose letters are too small for OCR unless they are enlarged. */
    private static final int MAX_SCREEN_PIXELS = 2_400_000;

    private final Path file;
    private final ImageInputStream input;
    private final ImageReader reader;

    private ImagePages(Path file, ImageInputStream input, ImageReader reader) {
        this.file = file;
        this.input = input;
        this.reader = reader;
        reader.setInput(input, false, true);
    }

    /** Null if the file is no picture of a format that can be read. */
    static @Nullable ImagePages open(Path file) throws IOException {
        ImageInputStream input = ImageIO.createImageInputStream(file.toFile());
        Iterator<ImageReader> readers = ImageIO.getImageReaders(input);
        if (!readers.hasNext()) {
            input.close();
            return null;
        }
        return new ImagePages(file, input, readers.next());
    }

    static boolean canHoldText(int width, int height) {
        return Math.max(width, height) >= MIN_LONG_SIDE && Math.min(width, height) >= MIN_SHORT_SIDE;
    }

    @Override
    public int pageCount() throws IOException {
        return Texts.caseless(reader.getFormatName()).contains("tif") ? reader.getNumImages(true) : 1;
    }

    @Override
    public boolean needsOcr(int index) throws IOException {
        return canHoldText(reader.getWidth(index), reader.getHeight(index));
    }

    @Override
    public BufferedImage draw(int index, Purpose purpose) throws IOException {
        BufferedImage stored = decode(index);
        AffineTransform upright = upright();
        Rectangle2D bounds = PictureScaler.boundsOf(stored, upright);
        boolean enlarged = purpose == Purpose.OCR && bounds.getWidth() * bounds.getHeight() <= MAX_SCREEN_PIXELS;
        return PictureScaler.draw(
                stored,
                upright,
                purpose.fit(enlarged ? 2 : 1, bounds.getWidth(), bounds.getHeight()),
                purpose == Purpose.OCR ? BufferedImage.TYPE_BYTE_GRAY : BufferedImage.TYPE_INT_RGB);
    }

    @Override
    public void close() throws IOException {
        reader.dispose();
        input.close();
    }

    /** With a reader of its own, since a reader keeps its last picture in memory. */
    private BufferedImage decode(int index) throws IOException {
        int step = PagedPicture.subsampling(reader.getWidth(index), reader.getHeight(index), MAX_DECODED_PIXELS);
        try (ImagePages again = requireNonNull(open(file))) {
            ImageReadParam part = again.reader.getDefaultReadParam();
            part.setSourceSubsampling(step, step, 0, 0);
            return again.reader.read(index, part);
        }
    }

    /** Turns a photo as its EXIF data says, and stretches a fax, whose pixels are twice as high as they are wide. */
    private AffineTransform upright() {
        ExifIFD0Directory exif;
        try {
            exif = ImageMetadataReader.readMetadata(file.toFile()).getFirstDirectoryOfType(ExifIFD0Directory.class);
        } catch (ImageProcessingException | IOException | RuntimeException damaged) {
            return new AffineTransform();
        }
        if (exif == null) {
            return new AffineTransform();
        }
        AffineTransform turned = switch (requireNonNullElse(exif.getInteger(ExifIFD0Directory.TAG_ORIENTATION), 1)) {
            case 2 -> new AffineTransform(-1, 0, 0, 1, 0, 0);
            case 3 -> new AffineTransform(-1, 0, 0, -1, 0, 0);
            case 4 -> new AffineTransform(1, 0, 0, -1, 0, 0);
            case 5 -> new AffineTransform(0, 1, 1, 0, 0, 0);
            case 6 -> new AffineTransform(0, 1, -1, 0, 0, 0);
            case 7 -> new AffineTransform(0, -1, -1, 0, 0, 0);
            case 8 -> new AffineTransform(0, -1, 1, 0, 0, 0);
            default -> new AffineTransform();
        };
        if (exif.getDoubleObject(ExifIFD0Directory.TAG_X_RESOLUTION) instanceof Double across
                && exif.getDoubleObject(ExifIFD0Directory.TAG_Y_RESOLUTION) instanceof Double down
                && Math.round(across / down) == 2) {
            turned.scale(1, across / down);
        }
        return turned;
    }
}
