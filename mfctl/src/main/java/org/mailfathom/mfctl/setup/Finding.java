package org.mailfathom.mfctl.setup;

import com.google.common.base.Strings;
import org.jspecify.annotations.Nullable;

/**
 * The result of one check.
 *
 * @param remedy how to mend it, where there is something to mend
 */
record Finding(
        Level level,
        String subject,
        String detail,
        @Nullable String remedy) {

    enum Level {
        OK,
        WARN,
        FAIL
    }

    static Finding ok(String subject, String detail) {
        return new Finding(Level.OK, subject, detail, null);
    }

    static Finding warn(String subject, String detail, String remedy) {
        return new Finding(Level.WARN, subject, detail, remedy);
    }

    static Finding fail(String subject, String detail, String remedy) {
        return new Finding(Level.FAIL, subject, detail, remedy);
    }

    String text() {
        return Strings.padEnd(level.name(), 6, ' ') + subject + ": " + detail
                + (remedy == null ? "" : "\n      → " + remedy);
    }
}
