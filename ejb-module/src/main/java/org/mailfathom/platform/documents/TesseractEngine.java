package org.mailfathom.platform.documents;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Bytes;
import com.google.common.primitives.Ints;
import java.awt.image.BufferedImage;
import java.awt.image.DataBufferByte;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.bytedeco.javacpp.BytePointer;
import org.bytedeco.leptonica.PIX;
import org.bytedeco.leptonica.global.leptonica;
import org.bytedeco.tesseract.ETEXT_DESC;
import org.bytedeco.tesseract.TessBaseAPI;
import org.bytedeco.tesseract.global.tesseract;
import org.jspecify.annotations.Nullable;
import org.mailfathom.platform.config.OcrSettings;

/** Reads the text on a page with Tesseract. It loads native libraries, and so runs only in the child process, which it lasts as long as. */
final class TesseractEngine {
    private static final Duration ATTEMPT_TIMEOUT = Duration.ofSeconds(30);
    private static final float MAX_SKEW_DEGREES = 15;

    /** Tesseract misreads letters that touch the edge, as in a tightly cropped screenshot. */
    private static final int MARGIN_PIXELS = 12;

    /** Text that lies on its side or is upside down still gives this many characters, if wrong ones. */
    private static final int MIN_CHARACTERS_TO_TURN = 4;

    // The values of Tesseract's thresholding_method. The first suits light text on dark, and the second a photo with
    // shadows.
    private static final String OTSU = "0";
    private static final String SAUVOLA = "2";

    private final TessBaseAPI api;

    /** The data of the languages is put into that directory. */
    TesseractEngine(Path directory, List<String> languages, @Nullable String dataDirectory) throws IOException {
        Files.createDirectories(directory);
        for (String language : languages) {
            String name = OcrSettings.fileNameOf(language);
            Path link = directory.resolve(name);
            Files.deleteIfExists(link);
            if (dataDirectory != null && Files.exists(Path.of(dataDirectory, name))) {
                Files.createSymbolicLink(link, Path.of(dataDirectory, name));
            } else {
                try (InputStream builtIn = TesseractEngine.class.getResourceAsStream("/tessdata/" + name)) {
                    if (builtIn == null) {
                        throw new IOException(name + " is missing");
                    }
                    Files.copy(builtIn, link);
                }
            }
        }
        api = new TessBaseAPI();
        if (api.Init(directory.toString(), String.join("+", languages), tesseract.OEM_LSTM_ONLY) != 0) {
            throw new IOException("Tesseract cannot load the data of " + languages);
        }
        api.SetPageSegMode(tesseract.PSM_AUTO);
    }

    /** The page is of {@code TYPE_BYTE_GRAY}. It is tried in other ways until one convinces. */
    String read(BufferedImage page) {
        // These collections give back the heap that the drawing took, before Tesseract takes as much outside it.
        System.gc();
        byte[] pixels = ((DataBufferByte) page.getRaster().getDataBuffer()).getData();
        byte[] pgm =
                Bytes.concat(("P5 " + page.getWidth() + " " + page.getHeight() + " 255\n").getBytes(US_ASCII), pixels);
        int[] counts = new int[256];
        for (byte pixel : pixels) {
            counts[Byte.toUnsignedInt(pixel)]++;
        }
        int background = Ints.indexOf(counts, Ints.max(counts));
        // A screenshot or a clean scan has one shade for much of its background, and a photo has none.
        List<String> methods =
                counts[background] > pixels.length * 0.4 ? List.of(OTSU, SAUVOLA) : List.of(SAUVOLA, OTSU);
        PIX bare = leptonica.pixReadMem(pgm, pgm.length);
        PIX picture = leptonica.pixAddBorder(bare, MARGIN_PIXELS, background);
        leptonica.pixDestroy(bare);
        System.gc();
        try {
            RecognizedPage best = attempt(picture, 0, methods.getFirst());
            boolean hasMarks = best.characters() >= MIN_CHARACTERS_TO_TURN;
            int bestTurns = 0;
            for (int turns : List.of(2, 1, 3)) {
                if (hasMarks && !best.isConvincing()) {
                    RecognizedPage better = best.orBetter(attempt(picture, turns, methods.getFirst()));
                    bestTurns = better.equals(best) ? bestTurns : turns;
                    best = better;
                }
            }
            return (best.isConvincing() ? best : best.orBetter(attempt(picture, bestTurns, methods.getLast()))).text();
        } finally {
            leptonica.pixDestroy(picture);
        }
    }

    private RecognizedPage attempt(PIX picture, int quarterTurns, String method) {
        PIX turned = leptonica.pixRotateOrth(picture, quarterTurns);
        PIX level = leptonica.pixDeskewGeneral(turned, 0, MAX_SKEW_DEGREES, 0, 0, 0, new float[1], new float[1]);
        api.SetVariable("thresholding_method", method);
        api.SetImage(level == null ? turned : level);
        api.SetSourceResolution(300);
        leptonica.pixDestroy(turned);
        if (level != null) {
            leptonica.pixDestroy(level);
        }
        try (var monitor = new ETEXT_DESC()) {
            monitor.set_deadline_msecs((int) ATTEMPT_TIMEOUT.toMillis());
            if (api.Recognize(monitor) != 0) {
                throw new UnreadablePictureException(
                        ExtractionStatus.TOO_COMPLEX, "Tesseract did not finish the page.");
            }
            BytePointer table = api.GetTSVText(0);
            String rows = table.getString(UTF_8);
            tesseract.TessDeleteText(table);
            return RecognizedPage.ofTable(rows);
        } finally {
            api.Clear();
        }
    }
}
