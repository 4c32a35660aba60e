package org.mailfathom.platform.documents;

import com.google.common.io.CharStreams;
import com.ibm.icu.text.CharsetDetector;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.tika.detect.AutoDetectReader;
import org.apache.tika.detect.BOMDetector;
import org.apache.tika.detect.CompositeEncodingDetector;
import org.apache.tika.detect.EncodingDetector;
import org.apache.tika.detect.EncodingResult;
import org.apache.tika.detect.OverrideEncodingDetector;
import org.apache.tika.exception.TikaException;
import org.apache.tika.metadata.Metadata;
import org.apache.tika.ml.chardetect.MojibusterEncodingDetector;
import org.apache.tika.ml.junkdetect.JunkFilterEncodingDetector;

/** Turns a text file into a string, in the charset that Apache Tika detects. */
public final class TextDecoder {
    private static final MojibusterEncodingDetector DETECTOR = loadDetector();

    /** Chooses the candidate in which the text reads most like some language. */
    private static final JunkFilterEncodingDetector JUNK_FILTER = new JunkFilterEncodingDetector();

    /** Always a candidate, since a few accents or signs are too little for the detector to find it. */
    private static final EncodingDetector WESTERN = new OverrideEncodingDetector(Charset.forName("windows-1252"));

    /** These do not compete with Windows-1252, which the junk filter would prefer even for Polish or Russian words. */
    private static final Pattern UNCONTESTED =
            Pattern.compile("UTF.*|ISO-2022.*|windows-125[013-6]|ISO-8859-[25-9]|KOI8-.|IBM866|x-MacCyrillic");

    /** Far more files are mistaken for these than are written in them. */
    private static final Set<String> OBSOLETE = Set.of("x-MacRoman", "x-EUC-TW");

    /** Tika proposes these for "£12", which is not valid in them. They are candidates only if ICU lists them too. */
    private static final Set<String> NEED_ICU = Set.of("GB18030", "EUC-JP");

    private TextDecoder() {}

    public static String decode(byte[] file) throws IOException {
        var metadata = new Metadata();
        metadata.set("Content-Type", "text/plain");
        // Tika's default looks at the first 16 KB alone, and so misreads a long text whose first accent comes later.
        List<EncodingResult> guesses = DETECTOR.detect(file, metadata);
        var detector = new CompositeEncodingDetector(List.of(
                new BOMDetector(),
                bestOf(guesses, UNCONTESTED.asMatchPredicate()),
                new CompositeEncodingDetector(
                        List.of(bestOf(guesses, name -> isCandidate(name, file)), WESTERN, JUNK_FILTER))));
        try (var reader = new AutoDetectReader(new ByteArrayInputStream(file), metadata, detector)) {
            return CharStreams.toString(reader);
        } catch (TikaException undetected) {
            throw new IOException(undetected);
        }
    }

    private static EncodingDetector bestOf(List<EncodingResult> guesses, Predicate<String> allowed) {
        return (in, hints, context) -> guesses.stream()
                .limit(1)
                .filter(guess -> allowed.test(guess.getCharset().name()))
                .toList();
    }

    private static boolean isCandidate(String charset, byte[] file) {
        return NEED_ICU.contains(charset)
                ? Stream.of(new CharsetDetector().setText(file).detectAll())
                        .anyMatch(match -> match.getName().equals(charset))
                : !OBSOLETE.contains(charset);
    }

    private static MojibusterEncodingDetector loadDetector() {
        try {
            return new MojibusterEncodingDetector();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
