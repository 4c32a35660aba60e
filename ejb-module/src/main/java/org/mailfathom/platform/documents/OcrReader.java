package org.mailfathom.platform.documents;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import com.google.common.hash.HashingOutputStream;
import com.google.common.io.CountingOutputStream;
import jakarta.inject.Inject;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;
import org.mailfathom.platform.config.OcrSettings;
import org.mailfathom.platform.config.Settings;
import org.mailfathom.platform.core.Component;
import org.mailfathom.platform.core.WritableBytes;

/** Adds the text that OCR finds to what is known of a scan or a picture. An exception is a fault of this machine, or comes from the content. */
@Component
public final class OcrReader {
    private static final Logger LOG = Logger.getLogger(OcrReader.class.getName());

    /** So many pages are read at a time, and a call waits for no more. */
    private static final int BATCH_PAGES = 4;

    /** What is read of a file that is over the limit. */
    private static final int FIRST_PAGES = 8;

    /** Of all the files of one email, those in archives too, unless one file may have more. */
    private static final int MAX_PAGES_IN_ALL = 1_000;

    /** No picture of words is smaller, but a tracking pixel or a spacer is. */
    private static final int MIN_BYTES = 200;

    private static final Duration BATCH_TIMEOUT = Duration.ofSeconds(90);
    private static final Duration CALL_TIMEOUT = Duration.ofSeconds(25);
    private static final Duration TIME_PER_PAGE = Duration.ofSeconds(30);
    private static final PictureProcess.Unreadable TOO_COMPLEX =
            new PictureProcess.Unreadable(ExtractionStatus.TOO_COMPLEX, "");

    private static final class UnavailableException extends IOException {
        private static final long serialVersionUID = 1;

        UnavailableException(String reason) {
            super("OCR cannot run on this machine. Set ocr.enabled to false, or mend the cause: " + reason);
        }
    }

    /** Waits while other work needs the machine. It throws to give the file up. */
    public interface Turn {
        void await() throws IOException;
    }

    @Inject
    Settings settings;

    @Inject
    PictureProcesses processes;

    @Inject
    FileTextExtractor documents;

    /** By the digest of the file, since a signature's logo comes with every mail of its sender. */
    private final Cache<HashCode, ExtractedText> recent = CacheBuilder.newBuilder()
            .maximumWeight(2L * ExtractedText.MAX_LENGTH)
            .<HashCode, ExtractedText>weigher(
                    (digest, read) -> 200 + read.text().length())
            .expireAfterAccess(Duration.ofMinutes(10))
            .build();

    /** Reads a file of a few pages while a call waits. Of any other, and while OCR is off or cannot run, it returns what was known. */
    public ExtractedText recognizeIfShort(WritableBytes content, ExtractedText known) throws IOException {
        if (!settings.ocr().enabled() || !known.legibility().awaitsOcr()) {
            return known;
        }
        var file = new Recognition(processes.forCalls(), CALL_TIMEOUT, content, known);
        try {
            if (file.findScans() > BATCH_PAGES) {
                return known;
            }
            while (file.hasMore() && !file.wasEnded) {
                file.readNextBatch();
            }
        } catch (UnavailableException cannotRun) {
            LOG.warning(cannotRun.getMessage());
            return known;
        }
        // The background has more time.
        return file.wasEnded ? known : file.result();
    }

    /** Reads files in the background, which share a limit of pages. Its results never await OCR. */
    public TextRecognizer inBackground(Turn turn) {
        var pagesLeft =
                new AtomicInteger(Math.max(MAX_PAGES_IN_ALL, settings.ocr().maxPages()));
        return (content, fileName, known) -> pagesLeft.get() > 0
                ? recognize(content, known, turn, pagesLeft)
                : new ExtractedText(ExtractionStatus.RECOGNIZED_CUT, known.text());
    }

    /** Gives back the memory of the background's child process, which starts again when it is needed. */
    public void endIdleProcess() {
        processes.forBackground().endIfIdle();
    }

    private ExtractedText recognize(WritableBytes content, ExtractedText known, Turn turn, AtomicInteger pagesLeft)
            throws IOException {
        var hashing = new HashingOutputStream(Hashing.sha256(), OutputStream.nullOutputStream());
        var counting = new CountingOutputStream(hashing);
        content.writeTo(counting);
        if (counting.getCount() < MIN_BYTES && known.text().isEmpty()) {
            return ExtractedText.none(ExtractionStatus.PICTURE);
        }
        // What is known of the same bytes differs with the type that their sender gave.
        hashing.write(known.text().getBytes(UTF_8));
        HashCode digest = hashing.hash();
        if (recent.getIfPresent(digest) instanceof ExtractedText same) {
            return same;
        }
        var file = new Recognition(processes.forBackground(), BATCH_TIMEOUT, content, known);
        pagesLeft.addAndGet(-file.findScans());
        while (file.hasMore()) {
            turn.await();
            file.readNextBatch();
        }
        ExtractedText result = file.result();
        recent.put(digest, result);
        return result;
    }

    /** The progress through one file. */
    private final class Recognition {
        private final DocumentProcess process;
        private final Duration timeout;
        private final WritableBytes content;
        private final ExtractedText known;
        private final Deque<List<Integer>> batches = new ArrayDeque<>();
        private final List<String> texts = new ArrayList<>();
        private Duration timeLeft;
        private int pageCount;
        private String pageName = "";
        private boolean overLimit;
        private boolean wasEnded;
        private @Nullable ExtractionStatus failure;

        Recognition(DocumentProcess process, Duration timeout, WritableBytes content, ExtractedText known) {
            this.process = process;
            this.timeout = timeout;
            this.content = content;
            this.known = known;
            this.timeLeft = timeout;
        }

        /** Returns how many pages are to be read. */
        int findScans() throws IOException {
            int maxPages = settings.ocr().maxPages();
            if (!(ask(new PictureProcess.FindScans(maxPages + 1)) instanceof PictureProcess.Scans scans)) {
                return 0;
            }
            pageCount = scans.pageCount();
            pageName = scans.pageName();
            overLimit = scans.indexes().size() > maxPages;
            List<Integer> indexes =
                    overLimit ? scans.indexes().subList(0, Math.min(FIRST_PAGES, maxPages)) : scans.indexes();
            batches.addAll(Lists.partition(indexes, BATCH_PAGES));
            timeLeft = timeLeft.plus(TIME_PER_PAGE.multipliedBy(indexes.size()));
            return indexes.size();
        }

        boolean hasMore() {
            return !batches.isEmpty() && timeLeft.isPositive();
        }

        void readNextBatch() throws IOException {
            List<Integer> indexes = batches.remove();
            ExtractionStatus earlierFailure = failure;
            OcrSettings ocr = settings.ocr();
            var request = new PictureProcess.Recognize(
                    indexes,
                    ocr.languages(),
                    ocr.dataDirectory() instanceof Path directory ? directory.toString() : null);
            if (ask(request) instanceof PictureProcess.Recognized(List<String> read)) {
                Streams.forEachPair(indexes.stream(), read.stream(), (index, text) -> {
                    if (!text.isEmpty()) {
                        texts.add(pageCount == 1 ? text : "[" + pageName + " " + (index + 1) + "]\n" + text);
                    }
                });
            } else if (indexes.size() > 1) {
                // One damaged or huge page must not cost its neighbours.
                failure = earlierFailure;
                Lists.partition(indexes, 1).reversed().forEach(batches::addFirst);
            }
        }

        ExtractedText result() {
            if (texts.isEmpty() && known.text().isEmpty() && !overLimit) {
                return ExtractedText.none(requireNonNullElse(
                        failure, batches.isEmpty() ? ExtractionStatus.PICTURE : ExtractionStatus.TOO_COMPLEX));
            }
            ExtractedText all = ExtractedText.of((known.text() + "\n\n" + String.join("\n\n", texts)).strip());
            boolean cut =
                    overLimit || failure != null || !batches.isEmpty() || all.legibility() == ExtractionStatus.CUT;
            return new ExtractedText(
                    cut
                            ? ExtractionStatus.RECOGNIZED_CUT
                            : texts.isEmpty() ? ExtractionStatus.READ : ExtractionStatus.RECOGNIZED,
                    all.text());
        }

        private PictureProcess.Answer ask(PictureProcess.Request request) throws IOException {
            documents.endIdleProcesses();
            DocumentProcess.Outcome<PictureProcess.Answer> outcome =
                    process.ask(content, request, PictureProcess.Answer.class, timeout);
            timeLeft = timeLeft.minus(outcome.taken());
            wasEnded |= outcome.answer().isEmpty();
            PictureProcess.Answer answer = outcome.answer().orElse(TOO_COMPLEX);
            if (answer instanceof PictureProcess.MachineFault(String reason)) {
                throw new UnavailableException(reason);
            }
            if (answer instanceof PictureProcess.Unreadable unreadable) {
                failure = unreadable.status();
            }
            return answer;
        }
    }
}
