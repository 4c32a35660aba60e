package org.mailfathom.platform.documents;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Throwables;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.apache.tika.exception.EncryptedDocumentException;
import org.apache.tika.exception.TikaException;
import org.apache.tika.exception.WriteLimitReachedException;
import org.apache.tika.extractor.EmbeddedDocumentExtractor;
import org.apache.tika.io.TikaInputStream;
import org.apache.tika.metadata.Metadata;
import org.apache.tika.metadata.TikaCoreProperties;
import org.apache.tika.mime.MediaType;
import org.apache.tika.parser.AutoDetectParser;
import org.apache.tika.parser.EmptyParser;
import org.apache.tika.parser.ParseContext;
import org.apache.tika.parser.Parser;
import org.apache.tika.parser.microsoft.OfficeParser;
import org.apache.tika.parser.microsoft.ooxml.OOXMLParser;
import org.apache.tika.parser.microsoft.rtf.RTFParser;
import org.apache.tika.parser.odf.OpenDocumentParser;
import org.apache.tika.parser.pdf.PDFParser;
import org.apache.tika.sax.BodyContentHandler;
import org.jspecify.annotations.Nullable;
import org.mailfathom.platform.core.UntrustedTextCleaner;
import org.xml.sax.SAXException;

/** The child process that reads the text of documents. */
public final class TikaParserProcess {

    record Request(String fileName) {}

    /** {@code otherType} is what the bytes are, if that is neither a document nor a picture. */
    record Answer(ExtractedText text, @Nullable String otherType) {}

    private final AutoDetectParser parser = newParser();

    private TikaParserProcess() {}

    public static void main(String[] arguments) {
        DocumentProcessLoop.serve(Request.class, new TikaParserProcess()::answer);
    }

    /** Only these parsers, since none of them starts a program or opens a connection. */
    static AutoDetectParser newParser() {
        return new AutoDetectParser(
                new PDFParser(), new OOXMLParser(), new OfficeParser(), new OpenDocumentParser(), new RTFParser());
    }

    private Answer answer(Path file, Request request) {
        var metadata = new Metadata();
        metadata.set(TikaCoreProperties.RESOURCE_NAME_KEY, request.fileName());
        ExtractedText text = read(file, metadata);
        MediaType type = typeOf(metadata);
        return new Answer(
                text, text.legibility() == ExtractionStatus.UNSUPPORTED && !isDocument(type) ? simplified(type) : null);
    }

    /** Source code and the like count as plain text. */
    private String simplified(MediaType type) {
        boolean plain = !type.getType().equals("message")
                && !type.getSubtype().contains("html")
                && parser.getMediaTypeRegistry().isInstanceOf(type, MediaType.TEXT_PLAIN);
        return (plain ? MediaType.TEXT_PLAIN : type).toString();
    }

    private boolean isDocument(MediaType type) {
        return parser.getSupportedTypes(new ParseContext()).contains(type)
                && !type.getSubtype().contains("x-tika");
    }

    private ExtractedText read(Path file, Metadata metadata) {
        var text = new BodyContentHandler(ExtractedText.MAX_LENGTH);
        var context = new ParseContext();
        // Files within the file are not parsed.
        context.set(Parser.class, EmptyParser.INSTANCE);
        var pastedScans = new PastedScanFinder();
        context.set(EmbeddedDocumentExtractor.class, pastedScans);
        ExtractionStatus extractionStatus = ExtractionStatus.READ;
        try (TikaInputStream in = TikaInputStream.get(file)) {
            parser.parse(in, text, metadata, context);
        } catch (IOException
                | SAXException
                | TikaException
                | RuntimeException
                | LinkageError
                | AssertionError
                | StackOverflowError failure) {
            extractionStatus = causeOf(failure);
        }
        String read = UntrustedTextCleaner.cleanAndTidy(text.toString());
        String type = typeOf(metadata).toString();
        boolean pdf = type.startsWith("application/pdf");
        if (extractionStatus == ExtractionStatus.READ
                && (pdf ? read.isEmpty() || ScannedPageFinder.hasAny(file, metadata) : pastedScans.hasFoundAny(read))) {
            return new ExtractedText(read.isEmpty() ? ExtractionStatus.SCANNED : ExtractionStatus.PARTLY_SCANNED, read);
        }
        if (extractionStatus != ExtractionStatus.READ || !read.isEmpty()) {
            return new ExtractedText(extractionStatus, extractionStatus == ExtractionStatus.ENCRYPTED ? "" : read);
        }
        if (type.startsWith("image/")) {
            return ExtractedText.none(ExtractionStatus.SCANNED);
        }
        return ExtractedText.none(isDocument(typeOf(metadata)) ? ExtractionStatus.EMPTY : ExtractionStatus.UNSUPPORTED);
    }

    private static MediaType typeOf(Metadata metadata) {
        return requireNonNullElse(MediaType.parse(metadata.get("Content-Type")), MediaType.OCTET_STREAM)
                .getBaseType();
    }

    static ExtractionStatus causeOf(Throwable failure) {
        if (WriteLimitReachedException.isWriteLimitReached(failure)) {
            return ExtractionStatus.CUT;
        }
        List<Throwable> causes = Throwables.getCausalChain(failure);
        if (causes.stream()
                .anyMatch(cause -> cause instanceof EncryptedDocumentException
                        || cause instanceof org.apache.poi.EncryptedDocumentException)) {
            return ExtractionStatus.ENCRYPTED;
        }
        String said = causes.stream().map(Throwable::toString).collect(joining());
        return said.matches("(?is).*(StackOverflowError|zip bomb).*")
                ? ExtractionStatus.TOO_COMPLEX
                : said.contains("Strict OOXML") ? ExtractionStatus.UNSUPPORTED : ExtractionStatus.DAMAGED;
    }
}
