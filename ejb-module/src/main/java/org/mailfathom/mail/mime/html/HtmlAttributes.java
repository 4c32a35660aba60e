package org.mailfathom.mail.mime.html;

import com.google.common.primitives.Ints;
import org.jsoup.nodes.Element;
import org.jspecify.annotations.Nullable;
import org.mailfathom.platform.core.UntrustedTextCleaner;

/** Reads the values of attributes as browsers do. */
final class HtmlAttributes {
    private static final int MAX_NUMBER_LENGTH = 9;

    private HtmlAttributes() {}

    /** The number that the attribute begins with, if it does (HTML §2.3.4.1). */
    static @Nullable Integer integer(Element element, String name) {
        String value = UntrustedTextCleaner.cut(element.attr(name), 100).strip();
        int end = value.startsWith("-") ? 1 : 0;
        while (end < value.length() && value.charAt(end) >= '0' && value.charAt(end) <= '9') {
            end++;
        }
        return end == 0 || end > MAX_NUMBER_LENGTH ? null : Ints.tryParse(value.substring(0, end));
    }
}
