package org.mailfathom.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.security.GeneralSecurityException;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.pdfbox.cos.COSName;
import org.apache.pdfbox.pdmodel.PDDocument;
import org.apache.pdfbox.pdmodel.PDPage;
import org.apache.pdfbox.pdmodel.PDPageContentStream;
import org.apache.pdfbox.pdmodel.common.PDStream;
import org.apache.pdfbox.pdmodel.encryption.AccessPermission;
import org.apache.pdfbox.pdmodel.encryption.StandardProtectionPolicy;
import org.apache.pdfbox.pdmodel.font.PDType1Font;
import org.apache.pdfbox.pdmodel.font.Standard14Fonts;
import org.apache.poi.common.usermodel.PictureType;
import org.apache.poi.hssf.usermodel.HSSFWorkbook;
import org.apache.poi.openxml4j.exceptions.InvalidFormatException;
import org.apache.poi.poifs.crypt.EncryptionInfo;
import org.apache.poi.poifs.crypt.EncryptionMode;
import org.apache.poi.poifs.crypt.Encryptor;
import org.apache.poi.poifs.filesystem.POIFSFileSystem;
import org.apache.poi.ss.usermodel.Workbook;
import org.apache.poi.xslf.usermodel.XMLSlideShow;
import org.apache.poi.xssf.usermodel.XSSFWorkbook;
import org.apache.poi.xwpf.usermodel.XWPFDocument;

/** Writes files for a test to attach. */
public final class Documents {
    private interface Saving {
        void to(OutputStream out) throws IOException;
    }

    private Documents() {}

    /** With an empty text, it has a page and no text layer. With an empty password, it is encrypted and opens for anybody. */
    public static byte[] pdf(String text, String password) throws IOException {
        try (var pdf = new PDDocument()) {
            pdf.addPage(new PDPage());
            try (var page = new PDPageContentStream(pdf, pdf.getPage(0))) {
                page.beginText();
                page.setFont(new PDType1Font(Standard14Fonts.FontName.HELVETICA), 12);
                page.newLineAtOffset(50, 700);
                page.showText(text);
                page.endText();
            }
            if (password != null) {
                var policy = new StandardProtectionPolicy("owner", password, new AccessPermission());
                policy.setEncryptionKeyLength(256);
                pdf.protect(policy);
            }
            return saved(pdf::save);
        }
    }

    /** A small file whose page unpacks to some millions of letters, each of which the parser keeps. */
    public static byte[] exhaustingPdf() throws IOException {
        try (var pdf = new PDDocument()) {
            var page = new PDPage();
            pdf.addPage(page);
            byte[] content = ("BT /F1 1 Tf " + ("(" + "a".repeat(10_000) + ") Tj 0 1 Td\n").repeat(3_000) + "ET")
                    .getBytes(UTF_8);
            page.setContents(new PDStream(pdf, new ByteArrayInputStream(content), COSName.FLATE_DECODE));
            return saved(pdf::save);
        }
    }

    public static byte[] word(String text) throws IOException {
        try (var document = new XWPFDocument()) {
            document.createParagraph().createRun().setText(text);
            return saved(document::write);
        }
    }

    /** The text, and under it each PNG. */
    public static byte[] wordWithPictures(String text, byte[]... pictures) throws IOException {
        try (var document = new XWPFDocument()) {
            document.createParagraph().createRun().setText(text);
            for (byte[] picture : pictures) {
                document.createParagraph()
                        .createRun()
                        .addPicture(
                                new ByteArrayInputStream(picture), PictureType.PNG, "pasted.png", 1_000_000, 1_000_000);
            }
            return saved(document::write);
        } catch (InvalidFormatException e) {
            throw new IOException(e);
        }
    }

    public static byte[] excelWithPicture(byte[] png, boolean old) throws IOException {
        try (Workbook book = old ? new HSSFWorkbook() : new XSSFWorkbook()) {
            book.createSheet()
                    .createDrawingPatriarch()
                    .createPicture(
                            book.getCreationHelper().createClientAnchor(),
                            book.addPicture(png, Workbook.PICTURE_TYPE_PNG));
            return saved(book::write);
        }
    }

    public static byte[] encryptedWord() throws IOException, GeneralSecurityException {
        try (var file = new POIFSFileSystem()) {
            Encryptor encryptor = new EncryptionInfo(EncryptionMode.standard).getEncryptor();
            encryptor.confirmPassword("secret");
            try (OutputStream out = encryptor.getDataStream(file)) {
                out.write(word("private"));
            }
            return saved(file::writeFilesystem);
        }
    }

    public static byte[] excel(String text, boolean old) throws IOException {
        try (Workbook book = old ? new HSSFWorkbook() : new XSSFWorkbook()) {
            book.createSheet().createRow(0).createCell(0).setCellValue(text);
            return saved(book::write);
        }
    }

    public static byte[] slides(String text) throws IOException {
        try (var show = new XMLSlideShow()) {
            show.createSlide().createTextBox().setText(text);
            return saved(show::write);
        }
    }

    public static byte[] openDocument(String text) throws IOException {
        return saved(out -> {
            try (var zip = new ZipOutputStream(out)) {
                zip.putNextEntry(new ZipEntry("mimetype"));
                zip.write("application/vnd.oasis.opendocument.text".getBytes(UTF_8));
                zip.putNextEntry(new ZipEntry("content.xml"));
                zip.write("""
                        <office:document-content xmlns:office="urn:oasis:names:tc:opendocument:xmlns:office:1.0" xmlns:text="urn:oasis:names:tc:opendocument:xmlns:text:1.0">
                        <office:body><office:text><text:p>%s</text:p></office:text></office:body></office:document-content>""".formatted(text).getBytes(UTF_8));
            }
        });
    }

    private static byte[] saved(Saving saving) throws IOException {
        var bytes = new ByteArrayOutputStream();
        saving.to(bytes);
        return bytes.toByteArray();
    }
}
