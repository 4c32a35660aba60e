package org.mailfathom.platform.documents;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Throwables;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.apache.tika.exception.EncryptedDocumentException;
import org.apache.tika.exception.TikaException;
import org.apache.tika.exception.WriteLimitReachedException;
import org.apache.tika.io.TikaInputStream;
import org.apache.tika.metadata.Metadata;
import org.apache.tika.metadata.TikaCoreProperties;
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
import org.mailfathom.platform.core.UntrustedTextCleaner;
import org.xml.sax.SAXException;

/** The child process that reads the text of documents. */
public final class TikaParserProcess {

    record Request(String fileName) {}

    /** Only these parsers, since none of them starts a program or opens a connection. */
    private final AutoDetectParser parser = new AutoDetectParser(
            new PDFParser(), new OOXMLParser(), new OfficeParser(), new OpenDocumentParser(), new RTFParser());

    private TikaParserProcess() {}

    public static void main(String[] arguments) {
        DocumentProcessLoop.serve(Request.class, new TikaParserProcess()::read);
    }

    private ExtractedText read(Path file, Request request) {
        var text = new BodyContentHandler(ExtractedText.MAX_LENGTH);
        var metadata = new Metadata();
        metadata.set(TikaCoreProperties.RESOURCE_NAME_KEY, request.fileName());
        var context = new ParseContext();
        // Pictures and files within the file are passed over.
        context.set(Parser.class, EmptyParser.INSTANCE);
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
        if (extractionStatus == ExtractionStatus.READ && !read.isEmpty() && ScannedPageFinder.hasAny(file, metadata)) {
            return new ExtractedText(ExtractionStatus.PARTLY_SCANNED, read);
        }
        if (extractionStatus != ExtractionStatus.READ || !read.isEmpty()) {
            return new ExtractedText(extractionStatus, extractionStatus == ExtractionStatus.ENCRYPTED ? "" : read);
        }
        String type = String.valueOf(metadata.get("Content-Type"));
        boolean known =
                parser.getSupportedTypes(context).stream().anyMatch(supported -> type.startsWith(supported.toString()));
        return ExtractedText.none(
                type.startsWith("application/pdf") || type.startsWith("image/")
                        ? ExtractionStatus.SCANNED
                        : known && !type.contains("x-tika")
                                ? ExtractionStatus.EMPTY
                                : FileTextExtractor.isNamedAsADocument(request.fileName())
                                        ? ExtractionStatus.DAMAGED
                                        : ExtractionStatus.UNSUPPORTED);
    }

    private static ExtractionStatus causeOf(Throwable failure) {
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
