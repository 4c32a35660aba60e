package org.mailfathom.platform.documents;

import java.awt.geom.AffineTransform;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Path;
import org.apache.pdfbox.Loader;
import org.apache.pdfbox.pdmodel.PDDocument;
import org.apache.pdfbox.pdmodel.common.PDRectangle;
import org.apache.pdfbox.pdmodel.encryption.InvalidPasswordException;
import org.apache.pdfbox.pdmodel.graphics.image.PDImage;
import org.apache.pdfbox.rendering.ImageType;
import org.apache.pdfbox.rendering.PDFRenderer;
import org.apache.pdfbox.rendering.PageDrawer;
import org.apache.pdfbox.rendering.PageDrawerParameters;

/** Draws the pages of a PDF with PDFBox. */
final class PdfPages implements PagedPicture {
    private static final double SCALE_FOR_300_DPI = 300.0 / 72;

    /** PDFBox holds two copies of each picture. */
    private static final int MAX_DECODED_PIXELS = 9_000_000;

    private final PDDocument pdf;

    PdfPages(Path file) throws IOException {
        try {
            pdf = Loader.loadPDF(file.toFile());
        } catch (InvalidPasswordException locked) {
            throw new UnreadablePictureException(ExtractionStatus.ENCRYPTED, ExtractionStatus.ENCRYPTED.explanation());
        }
        // It would keep the picture of every page.
        pdf.setResourceCache(null);
    }

    @Override
    public int pageCount() {
        return pdf.getNumberOfPages();
    }

    @Override
    public boolean needsOcr(int index) throws IOException {
        return new ScannedPageFinder(pdf).isScanned(index);
    }

    @Override
    public BufferedImage draw(int index, Purpose purpose) throws IOException {
        PDRectangle box = pdf.getPage(index).getCropBox();
        var renderer = new PDFRenderer(pdf) {
            @Override
            protected PageDrawer createPageDrawer(PageDrawerParameters parameters) throws IOException {
                return new BoundedPageDrawer(parameters);
            }
        };
        renderer.setSubsamplingAllowed(true);
        return renderer.renderImage(
                index,
                (float) purpose.fit(SCALE_FOR_300_DPI, box.getWidth(), box.getHeight()),
                purpose == Purpose.OCR ? ImageType.GRAY : ImageType.RGB);
    }

    @Override
    public void close() throws IOException {
        pdf.close();
    }

    /** PDFBox's own subsampling goes down to the size that is drawn, which breaks up the letters of a scan. */
    private static final class BoundedPageDrawer extends PageDrawer {
        BoundedPageDrawer(PageDrawerParameters parameters) throws IOException {
            super(parameters);
        }

        @Override
        protected int getSubsampling(PDImage picture, AffineTransform placement) {
            return PagedPicture.subsampling(picture.getWidth(), picture.getHeight(), MAX_DECODED_PIXELS);
        }
    }
}
