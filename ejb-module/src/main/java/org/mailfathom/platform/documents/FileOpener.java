package org.mailfathom.platform.documents;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Streams;
import com.google.common.io.ByteSource;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.regex.Pattern;
import org.mailfathom.platform.core.UntrustedTextCleaner;

/** Chooses what reads a file: by its name and its type first, and by its bytes where those mislead. It reads one level only. */
record FileOpener(DocumentProcess parser, ArchiveUnpacker archives, Iterable<FileFormat> formats, TimeBudget time) {
    private static final Duration FILE_TIMEOUT = Duration.ofSeconds(20);
    private static final Pattern DOCUMENT_NAMES = Pattern.compile("pdf|rtf|(doc|dot|xls|ppt|pps)[xm]?|xlsb|od[tsp]");
    private static final Pattern ARCHIVE_NAMES =
            Pattern.compile("zipx?|7z|rar|tar|t?gz|gzip|t?bz2|tbz|t?xz|lzma|zst|z");
    private static final Pattern ARCHIVE_TYPES = Pattern.compile(
            "application/(x-|vnd\\.)?(zip|zip-compressed|7z-compressed|rar|rar-compressed|g?tar|gzip|bzip2?|xz|lzma|zstd|compress)");
    private static final Pattern TEXT_NAMES =
            Pattern.compile("txt|text|log|csv|tsv|md|markdown|json|xml|ya?ml|ini|sql|ics|vcf|srt");
    private static final Pattern TEXT_TYPES = Pattern.compile("text/(?!rtf$).*|application/(.*\\+)?(json|xml|yaml)");
    private static final Pattern NEVER_TEXT = Pattern.compile("(audio|video|font)/.*|application/((x-)?pkcs7.*|pgp.*)");

    /** How a zip, 7z, rar, gzip or PDF file begins. People add ".txt" to a name to get such a file past a mail filter. */
    private static final Pattern BINARY_SIGNATURES =
            Pattern.compile("PK\\x03\\x04|7z\\xBC\\xAF|Rar!\\x1A|\\x1F\\x8B|%PDF-");

    /** Returns the file's own text, and adds the files that it holds to {@code collector}. */
    ExtractedText open(ReadableFile file, InnerFileCollector collector, Spool spool) throws IOException {
        boolean document = file.hasExtension(DOCUMENT_NAMES);
        boolean archive = !document && isArchive(file);
        if (!document && !archive && file.mediaType().startsWith("image/")) {
            return ExtractedText.none(
                    file.sizeBytes() > UnpackBudget.MAX_FILE_BYTES
                            ? ExtractionStatus.OVERSIZED
                            : ExtractionStatus.SCANNED);
        }
        if (!document && !archive && NEVER_TEXT.matcher(file.mediaType()).matches()) {
            return ExtractedText.none(ExtractionStatus.UNSUPPORTED);
        }
        if (file.sizeBytes() == 0 || file.sizeBytes() > UnpackBudget.MAX_FILE_BYTES) {
            return ExtractedText.none(file.sizeBytes() == 0 ? ExtractionStatus.EMPTY : ExtractionStatus.OVERSIZED);
        }
        if (time.isSpent()) {
            return ExtractedText.none(ExtractionStatus.TOO_COMPLEX);
        }
        Optional<ExtractedText> declared = document ? Optional.empty() : openAsDeclared(file, collector, spool);
        if (declared.isPresent()) {
            return declared.get();
        }
        var outcome = parser.ask(
                file.content(),
                new TikaParserProcess.Request(file.fileName()),
                TikaParserProcess.Answer.class,
                FILE_TIMEOUT);
        time.spend(outcome.taken());
        if (outcome.answer().isEmpty()) {
            return ExtractedText.none(ExtractionStatus.TOO_COMPLEX);
        }
        TikaParserProcess.Answer answer = outcome.answer().get();
        if (answer.otherType() instanceof String type) {
            // A web page may be named as a workbook, and a mail or an archive may have no extension.
            Optional<ExtractedText> detected = document
                            && ARCHIVE_TYPES.matcher(type).matches()
                    ? Optional.empty()
                    : openAsDeclared(new ReadableFile("", type, file.sizeBytes(), file.content()), collector, spool);
            return detected.orElse(
                    ExtractedText.none(document || archive ? ExtractionStatus.DAMAGED : ExtractionStatus.UNSUPPORTED));
        }
        return answer.text();
    }

    private static boolean isArchive(ReadableFile file) {
        return file.hasExtension(ARCHIVE_NAMES)
                || ARCHIVE_TYPES.matcher(file.mediaType()).matches();
    }

    /** Returns nothing for a file that is left to Tika. */
    private Optional<ExtractedText> openAsDeclared(ReadableFile file, InnerFileCollector collector, Spool spool)
            throws IOException {
        if (isArchive(file)) {
            return archives.unpack(file, collector, time)
                    .map(status ->
                            ExtractedText.none(status == ExtractionStatus.READ ? ExtractionStatus.EMPTY : status));
        }
        Optional<FileFormat> format =
                Streams.stream(formats).filter(each -> each.reads(file)).findFirst();
        // Senders label CSV files as Excel, so the name counts too.
        if (format.isEmpty()
                && !file.hasExtension(TEXT_NAMES)
                && !TEXT_TYPES.matcher(file.mediaType()).matches()) {
            return Optional.empty();
        }
        var clock = Stopwatch.createStarted();
        ByteSource bytes = spool.hold(file.content(), file.sizeBytes());
        if (BINARY_SIGNATURES
                .matcher(bytes.slice(0, 8).asCharSource(ISO_8859_1).read())
                .lookingAt()) {
            return Optional.empty();
        }
        ExtractedText read = format.isPresent() ? format.get().read(file, bytes, collector) : plainText(bytes);
        time.spend(clock.elapsed());
        return Optional.of(read);
    }

    private static ExtractedText plainText(ByteSource bytes) throws IOException {
        int limit = 4 * ExtractedText.MAX_LENGTH + 4;
        ExtractedText read = ExtractedText.of(UntrustedTextCleaner.cleanAndTidy(
                TextDecoder.decode(bytes.slice(0, limit).read())));
        return bytes.size() > limit ? new ExtractedText(ExtractionStatus.CUT, read.text()) : read;
    }
}
