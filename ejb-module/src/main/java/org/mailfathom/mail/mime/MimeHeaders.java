package org.mailfathom.mail.mime;

import java.util.ArrayList;
import java.util.List;

/**
 * The header fields of a mail or part, topmost first.
 *
 * @param complete nothing was dropped or cut to stay within the limits
 */
record MimeHeaders(List<Field> fields, boolean complete) {
    static final MimeHeaders NONE = new MimeHeaders(List.of(), true);

    /**
     * @param name in lower case
     * @param value unfolded, with one character for each byte: its charset is known only later
     */
    record Field(String name, String value) {}

    /** Empty when there is no such field. */
    String first(String name) {
        for (Field field : fields) {
            if (field.name().equals(name)) {
                return field.value();
            }
        }
        return "";
    }

    boolean hasAny(List<String> names) {
        for (String name : names) {
            if (!first(name).isEmpty()) {
                return true;
            }
        }
        return false;
    }

    List<String> all(String name) {
        var values = new ArrayList<String>();
        for (Field field : fields) {
            if (field.name().equals(name)) {
                values.add(field.value());
            }
        }
        return values;
    }
}
