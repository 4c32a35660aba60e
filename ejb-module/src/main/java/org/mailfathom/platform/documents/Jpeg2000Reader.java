package org.mailfathom.platform.documents;

import com.google.common.primitives.Ints;
import com.google.common.primitives.Longs;
import com.twelvemonkeys.imageio.util.IIOUtil;
import java.awt.Rectangle;
import java.awt.color.ColorSpace;
import java.awt.image.BufferedImage;
import java.awt.image.DataBuffer;
import java.awt.image.WritableRaster;
import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import javax.imageio.ImageReadParam;
import javax.imageio.ImageReader;
import javax.imageio.ImageTypeSpecifier;
import javax.imageio.metadata.IIOMetadata;
import javax.imageio.spi.IIORegistry;
import javax.imageio.spi.ImageReaderSpi;
import javax.imageio.stream.ImageInputStream;
import org.bytedeco.javacpp.IntPointer;
import org.bytedeco.leptonica.BOX;
import org.bytedeco.leptonica.PIX;
import org.bytedeco.leptonica.global.leptonica;
import org.jspecify.annotations.Nullable;

/**
 * Lets ImageIO, and so PDFBox, read JPEG 2000 with the OpenJPEG in Leptonica. It takes samples of 8 bits. It loads a native
 * library, and so runs only in the child process.
 */
final class Jpeg2000Reader extends ImageReader {
    /** OpenJPEG takes four bytes for each sample, so a page is decoded in strips. */
    private static final int STRIP_PIXELS = 2_000_000;

    private static final class Provider extends ImageReaderSpi {
        private static final long BOX_SIGNATURE = 0x0000000c6a502020L;
        private static final int CODESTREAM_SIGNATURE = 0xff4fff51;

        Provider() {
            names = new String[] {"JPEG2000"};
            inputTypes = new Class<?>[] {ImageInputStream.class};
            pluginClassName = Jpeg2000Reader.class.getName();
        }

        @Override
        public boolean canDecodeInput(Object source) throws IOException {
            var in = (ImageInputStream) source;
            byte[] start = new byte[Long.BYTES];
            in.mark();
            int length = in.read(start);
            in.reset();
            return length == start.length
                    && (Longs.fromByteArray(start) == BOX_SIGNATURE
                            || Ints.fromByteArray(start) == CODESTREAM_SIGNATURE);
        }

        @Override
        public ImageReader createReaderInstance(Object extension) {
            return new Jpeg2000Reader(this);
        }

        @Override
        public String getDescription(Locale locale) {
            return "JPEG 2000, by Leptonica";
        }
    }

    @SuppressWarnings("ArrayRecordComponent")
    private record Encoded(byte[] bytes, int width, int height, int channels) {}

    private @Nullable Encoded encoded;

    private Jpeg2000Reader(Provider provider) {
        super(provider);
    }

    static void register() {
        IIORegistry.getDefaultInstance().registerServiceProvider(new Provider());
    }

    @Override
    public int getNumImages(boolean allowSearch) {
        return 1;
    }

    @Override
    public int getWidth(int index) throws IOException {
        return encoded().width();
    }

    @Override
    public int getHeight(int index) throws IOException {
        return encoded().height();
    }

    @Override
    public Iterator<ImageTypeSpecifier> getImageTypes(int index) throws IOException {
        int channels = encoded().channels();
        return List.of(ImageTypeSpecifier.createInterleaved(
                        ColorSpace.getInstance(channels < 3 ? ColorSpace.CS_GRAY : ColorSpace.CS_sRGB),
                        IntStream.range(0, channels).toArray(),
                        DataBuffer.TYPE_BYTE,
                        channels % 2 == 0,
                        false))
                .iterator();
    }

    @Override
    public @Nullable IIOMetadata getStreamMetadata() {
        return null;
    }

    @Override
    public @Nullable IIOMetadata getImageMetadata(int index) {
        return null;
    }

    @Override
    public BufferedImage read(int index, ImageReadParam part) throws IOException {
        Encoded file = encoded();
        Rectangle region = getSourceRegion(part, file.width(), file.height());
        int step = part.getSourceXSubsampling();
        BufferedImage picture = getImageTypes(index)
                .next()
                .createBufferedImage(Math.ceilDiv(region.width, step), Math.ceilDiv(region.height, step));
        int rows = step * Math.ceilDiv(STRIP_PIXELS, region.width * step);
        for (int top = 0; top < region.height; top += rows) {
            BOX box = leptonica.boxCreate(region.x, region.y + top, region.width, Math.min(rows, region.height - top));
            PIX strip = leptonica.pixReadMemJp2k(file.bytes(), file.bytes().length, 1, box, 0, 0);
            leptonica.boxDestroy(box);
            if (strip == null) {
                throw new IOException("Leptonica cannot decode the picture");
            }
            try {
                copy(strip, step, picture.getRaster(), top / step);
            } finally {
                leptonica.pixDestroy(strip);
            }
        }
        return picture;
    }

    /** Leptonica packs four grey pixels, or one pixel's red, green, blue and alpha, into each word, from its high byte down. */
    private static void copy(PIX strip, int step, WritableRaster target, int top) {
        int bytesPerPixel = strip.d() / Byte.SIZE;
        int channels = target.getNumBands();
        int[] words = new int[strip.wpl()];
        byte[] row = new byte[target.getWidth() * channels];
        IntPointer data = leptonica.pixGetData(strip);
        for (int y = 0; y < strip.h(); y += step) {
            data.position((long) y * words.length).get(words);
            for (int sample = 0; sample < row.length; sample++) {
                int channel = sample % channels;
                int at = sample / channels * step * bytesPerPixel + (channels == 2 ? 3 * channel : channel);
                row[sample] = (byte) (words[at / 4] >>> (24 - Byte.SIZE * (at % 4)));
            }
            target.setDataElements(0, top + y / step, target.getWidth(), 1, row);
        }
    }

    private Encoded encoded() throws IOException {
        if (encoded == null) {
            byte[] bytes = IIOUtil.createStreamAdapter((ImageInputStream) input).readAllBytes();
            int[] width = {0};
            int[] height = {0};
            int[] bits = {0};
            int[] channels = {0};
            if (leptonica.readHeaderMemJp2k(bytes, bytes.length, width, height, bits, channels, new int[1]) != 0) {
                throw new IOException("Leptonica cannot read the picture's header");
            }
            if (bits[0] != Byte.SIZE) {
                throw new UnreadablePictureException(
                        ExtractionStatus.UNSUPPORTED, "JPEG 2000 is read only with 8 bits a sample.");
            }
            encoded = new Encoded(bytes, width[0], height[0], channels[0]);
        }
        return encoded;
    }
}
