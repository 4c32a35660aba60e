package org.mailfathom.platform.documents;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.pdfbox.Loader;
import org.apache.pdfbox.contentstream.operator.Operator;
import org.apache.pdfbox.contentstream.operator.OperatorName;
import org.apache.pdfbox.cos.COSBase;
import org.apache.pdfbox.cos.COSName;
import org.apache.pdfbox.pdmodel.PDDocument;
import org.apache.pdfbox.pdmodel.PDPage;
import org.apache.pdfbox.text.PDFTextStripper;
import org.apache.pdfbox.text.TextPosition;
import org.apache.tika.metadata.Metadata;
import org.apache.tika.metadata.PDF;

/** Tells which pages of a PDF need OCR. It decodes no picture. */
final class ScannedPageFinder extends PDFTextStripper {
    /** A scan may carry this much real text, such as a fax header, a page number or a signing service's stamp. */
    static final int MAX_CHARACTERS = 300;

    /** Of the page. A letterhead's logo covers less, and a photographed receipt more. */
    private static final double MIN_PICTURE_SHARE = 0.1;

    /** Some printer drivers draw each letter or line as a shape. */
    private static final int MIN_SHAPES = 20;

    private final PDDocument pdf;
    private int characters;
    private int shapes;
    private double pictureArea;

    ScannedPageFinder(PDDocument pdf) {
        this.pdf = pdf;
    }

    /** For any file that Tika has parsed. It is opened again only if it is a PDF with a page of little text. */
    static boolean hasAny(Path file, Metadata parsed) {
        String[] counts = parsed.getValues(PDF.CHARACTERS_PER_PAGE);
        int[] sparse = IntStream.range(0, counts.length)
                .filter(index -> Integer.parseInt(counts[index]) <= MAX_CHARACTERS)
                .toArray();
        if (sparse.length == 0) {
            return false;
        }
        try (PDDocument pdf = Loader.loadPDF(file.toFile())) {
            var finder = new ScannedPageFinder(pdf);
            for (int index : sparse) {
                if (finder.isScanned(index)) {
                    return true;
                }
            }
            return false;
        } catch (IOException | RuntimeException damaged) {
            return false;
        }
    }

    /** The first page has the index 0. */
    boolean isScanned(int index) throws IOException {
        characters = 0;
        shapes = 0;
        pictureArea = 0;
        PDPage page = pdf.getPage(index);
        processPage(page);
        double pageArea =
                (double) page.getCropBox().getWidth() * page.getCropBox().getHeight();
        return characters == 0
                ? pictureArea > 0 || shapes >= MIN_SHAPES
                : characters <= MAX_CHARACTERS && pictureArea >= MIN_PICTURE_SHARE * pageArea;
    }

    @Override
    protected void writePage() {
        // Only the counts are wanted.
    }

    @Override
    protected void processTextPosition(TextPosition text) {
        characters += text.getUnicode().strip().length();
    }

    @Override
    protected void processOperator(Operator operator, List<COSBase> operands) throws IOException {
        String name = operator.getName();
        if (name.equals(OperatorName.BEGIN_INLINE_IMAGE)
                || (name.equals(OperatorName.DRAW_OBJECT) && namesAPicture(operands))) {
            pictureArea += Math.abs(getGraphicsState()
                    .getCurrentTransformationMatrix()
                    .createAffineTransform()
                    .getDeterminant());
        } else if (name.equals(OperatorName.FILL_NON_ZERO) || name.equals(OperatorName.FILL_EVEN_ODD)) {
            shapes++;
        }
        super.processOperator(operator, operands);
    }

    private boolean namesAPicture(List<COSBase> operands) {
        return !operands.isEmpty()
                && operands.getFirst() instanceof COSName name
                && getResources().isImageXObject(name);
    }
}
