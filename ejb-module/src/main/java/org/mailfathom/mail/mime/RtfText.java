package org.mailfathom.mail.mime;

import com.google.common.primitives.Bytes;
import java.io.IOException;
import java.util.Arrays;
import org.apache.tika.exception.TikaException;
import org.apache.tika.io.TikaInputStream;
import org.apache.tika.metadata.Metadata;
import org.apache.tika.parser.EmptyParser;
import org.apache.tika.parser.ParseContext;
import org.apache.tika.parser.Parser;
import org.apache.tika.parser.microsoft.msg.RTFEncapsulatedHTMLExtractor;
import org.apache.tika.parser.microsoft.rtf.RTFParser;
import org.apache.tika.sax.BodyContentHandler;
import org.xml.sax.SAXException;

/** Reads a body in RTF. Outlook may have wrapped HTML in it ([MS-OXRTFEX]), which is then read as HTML. */
final class RtfText {
    /** Tika keeps an object for each open group. */
    private static final int MAX_DEPTH = 1_000;

    private RtfText() {}

    /** What comes before any damage. */
    static TextParts read(byte[] rtf) {
        // Tika takes the end of the input for a letter if it comes straight after an opening brace.
        byte[] shallow = Bytes.concat(Arrays.copyOf(rtf, lengthWithinDepth(rtf)), new byte[] {'}'});
        var text = new BodyContentHandler(MimeParserLimits.MAX_TEXT_LENGTH + 1);
        var context = new ParseContext();
        // Pictures and embedded objects are passed over.
        context.set(Parser.class, EmptyParser.INSTANCE);
        try (TikaInputStream in = TikaInputStream.get(shallow)) {
            if (RTFEncapsulatedHTMLExtractor.extract(shallow) instanceof String html) {
                return new TextParts.Html(html);
            }
            new RTFParser().parse(in, text, new Metadata(), context);
            return new TextParts.Plain(text.toString());
        } catch (IOException | SAXException | TikaException | RuntimeException damagedOrTooLong) {
            return new TextParts.Plain(text.toString());
        }
    }

    private static int lengthWithinDepth(byte[] rtf) {
        int depth = 0;
        boolean escaped = false;
        for (int at = 0; at < rtf.length; at++) {
            if (!escaped && rtf[at] == '{' && ++depth > MAX_DEPTH) {
                return at;
            }
            if (!escaped && rtf[at] == '}' && depth > 0) {
                depth--;
            }
            escaped = !escaped && rtf[at] == '\\';
        }
        return rtf.length;
    }
}
