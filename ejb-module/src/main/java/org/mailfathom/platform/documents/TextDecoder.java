package org.mailfathom.platform.documents;

import com.google.common.io.CharStreams;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import org.apache.tika.detect.AutoDetectReader;
import org.apache.tika.detect.BOMDetector;
import org.apache.tika.detect.CompositeEncodingDetector;
import org.apache.tika.exception.TikaException;
import org.apache.tika.metadata.Metadata;
import org.apache.tika.ml.chardetect.MojibusterEncodingDetector;
import org.apache.tika.ml.junkdetect.JunkFilterEncodingDetector;

/** Turns a text file into a string, in the charset that Apache Tika detects. */
public final class TextDecoder {
    private static final MojibusterEncodingDetector DETECTOR = loadDetector();

    /** Prefers the charset in which the text reads like some language. A few names are too little for the detector alone. */
    private static final JunkFilterEncodingDetector JUNK_FILTER = new JunkFilterEncodingDetector();

    private TextDecoder() {}

    public static String decode(byte[] file) throws IOException {
        var metadata = new Metadata();
        metadata.set("Content-Type", "text/plain");
        // Tika's default looks at the first 16 KB alone, and so misreads a long text whose first accent comes later.
        var wholeFile = new CompositeEncodingDetector(
                List.of(new BOMDetector(), (in, hints, context) -> DETECTOR.detect(file, hints), JUNK_FILTER));
        try (var reader = new AutoDetectReader(new ByteArrayInputStream(file), metadata, wholeFile)) {
            return CharStreams.toString(reader);
        } catch (TikaException undetected) {
            throw new IOException(undetected);
        }
    }

    private static MojibusterEncodingDetector loadDetector() {
        try {
            return new MojibusterEncodingDetector();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
