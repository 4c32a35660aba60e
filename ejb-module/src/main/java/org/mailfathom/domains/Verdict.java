package org.mailfathom.domains;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.mailfathom.kernel.Texts;
import org.mailfathom.mime.PlainText;

/**
 * What one kind of record of one domain comes to.
 *
 * @param found the records, as the domain's DNS has them
 * @param remedy what to mend, where there is something
 */
public record Verdict(
        String domain,
        String check,
        Level level,
        String detail,
        @Nullable String remedy,
        List<String> found) {
    public enum Level {
        OK,
        /** The DNS did not answer, or cannot tell. */
        UNKNOWN,
        WARN,
        FAIL;

        @JsonValue
        public String word() {
            return Texts.word(this);
        }
    }

    /** Makes the verdicts of one check. */
    record Of(String domain, String check, List<String> found) {
        private static final int MOST_SHOWN = 4;

        Verdict ok(String detail) {
            return is(Level.OK, detail, null);
        }

        Verdict warn(String detail, String remedy) {
            return is(Level.WARN, detail, remedy);
        }

        Verdict fail(String detail, String remedy) {
            return is(Level.FAIL, detail, remedy);
        }

        Verdict is(Level level, String detail, @Nullable String remedy) {
            return new Verdict(
                    domain,
                    check,
                    level,
                    PlainText.line(detail),
                    remedy == null ? null : PlainText.line(remedy),
                    found.stream()
                            .limit(MOST_SHOWN)
                            .map(text -> Texts.abbreviated(PlainText.line(text), 500))
                            .toList());
        }
    }
}
