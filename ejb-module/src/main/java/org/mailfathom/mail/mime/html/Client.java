package org.mailfathom.mail.mime.html;

import org.jsoup.nodes.Element;

/**
 * How a client draws one document.
 *
 * @param quirks the document has no doctype, and is drawn as old browsers did
 * @param dark the reader prefers dark colours
 * @param darkPage the mail lets the client draw a dark page behind it
 * @param strict where clients differ, this one is taken to show less
 */
record Client(boolean quirks, boolean dark, boolean darkPage, boolean strict) {
    /** In quirks mode a table starts afresh with its font size and colour. */
    boolean resetsText(Element element) {
        return quirks && !strict && element.nameIs("table");
    }
}
