package org.mailfathom.platform.documents;

import static java.util.Objects.requireNonNull;

import java.awt.image.BufferedImage;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.tika.exception.TikaException;
import org.apache.tika.extractor.EmbeddedDocumentExtractor;
import org.apache.tika.io.TikaInputStream;
import org.apache.tika.metadata.Metadata;
import org.apache.tika.parser.ParseContext;
import org.xml.sax.SAXException;
import org.xml.sax.helpers.DefaultHandler;

/** The pictures in a Word, Excel, PowerPoint, OpenDocument or RTF file, each as a page. Icons are left out. */
final class OfficePictures extends EmbeddedPictureExtractor implements PagedPicture {
    private final List<Path> pictures = new ArrayList<>();
    private final UnpackBudget budget = new UnpackBudget();

    private OfficePictures() {}

    /** A file of any other kind is refused, and so is a document with no picture. */
    static OfficePictures open(Path file) throws IOException {
        var found = new OfficePictures();
        var metadata = new Metadata();
        var context = new ParseContext();
        context.set(EmbeddedDocumentExtractor.class, found);
        try (TikaInputStream in = TikaInputStream.get(file)) {
            TikaParserProcess.newParser().parse(in, new DefaultHandler(), metadata, context);
        } catch (IOException | SAXException | TikaException | RuntimeException failure) {
            if (found.pictures.isEmpty()) {
                ExtractionStatus cause = TikaParserProcess.causeOf(failure);
                throw new UnreadablePictureException(cause, cause.explanation());
            }
        }
        if (found.pictures.isEmpty()) {
            throw new UnreadablePictureException(
                    ExtractionStatus.UNSUPPORTED,
                    "By its bytes, the file is " + metadata.get("Content-Type")
                            + ", with nothing to show. JPEG, PNG, GIF, WebP, BMP, TIFF, PDF and the pictures in Office files can be shown.");
        }
        return found;
    }

    @Override
    void take(InputStream content) throws IOException {
        if (budget.files() <= 0 || budget.bytes() <= 0) {
            return;
        }
        Path copy = Files.createTempFile("picture", "");
        boolean kept = false;
        try (OutputStream out = Files.newOutputStream(copy)) {
            budget.spend(1, content.transferTo(out));
            try (ImagePages picture = ImagePages.open(copy)) {
                kept = picture != null && picture.needsOcr(0);
            }
        } finally {
            if (kept) {
                pictures.add(copy);
            } else {
                Files.delete(copy);
            }
        }
    }

    @Override
    public int pageCount() {
        return pictures.size();
    }

    @Override
    public boolean needsOcr(int index) {
        return true;
    }

    @Override
    public BufferedImage draw(int index, Purpose purpose) throws IOException {
        try (ImagePages picture = requireNonNull(ImagePages.open(pictures.get(index)))) {
            return picture.draw(0, purpose);
        }
    }

    @Override
    public void close() throws IOException {
        for (Path picture : pictures) {
            Files.delete(picture);
        }
    }
}
