package org.mailfathom.mail.outlook;

import com.pff.PSTException;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A mail, contact, appointment or other item in one of Outlook's files. Damage always shows as an {@link IOException}. */
public final class OutlookItem {
    static final int MESSAGE_CLASS = 0x001A;
    static final int SENT_AT = 0x0039;
    static final int DELIVERED_AT = 0x0E06;
    static final int CREATED_AT = 0x3007;

    private static final int MESSAGE_FLAGS = 0x0E07;
    private static final int LAST_VERB = 0x1081;
    private static final int FLAG_STATUS = 0x1090;
    private static final int READ = 1;
    private static final int FLAGGED = 2;
    private static final int REPLY = 102;
    private static final int REPLY_TO_ALL = 103;
    private static final int FORWARD = 104;

    /** What an item is, by its message class. A custom form's class continues that of the form which it is based on. */
    public enum Kind {
        MAIL("|ipm|(report|ipm\\.(note|post|schedule|taskrequest|sharing|document|recall|outlook\\.recall))(\\..*)?"),
        CONTACT("ipm\\.(contact|distlist|abchperson)(\\..*)?"),
        APPOINTMENT("ipm\\.appointment(\\..*)?"),
        TASK("ipm\\.task(\\..*)?"),
        NOTE("ipm\\.stickynote(\\..*)?"),
        OTHER("(?s).*");

        private final Pattern classes;

        Kind(String classes) {
            this.classes = Pattern.compile(classes, Pattern.CASE_INSENSITIVE);
        }
    }

    /** What Outlook keeps about a mail beside the mail itself. A flag that is marked as complete does not count. */
    public record State(
            boolean read,
            boolean flagged,
            boolean answered,
            boolean forwarded,
            List<String> categories,
            @Nullable Instant receivedAt) {}

    interface Reading<T> {
        T run() throws IOException, PSTException;
    }

    private final MapiProperties properties;

    OutlookItem(MapiObject message) throws IOException {
        properties = MapiProperties.ofMessage(message, MapiProperties.WESTERN);
    }

    public Kind kind() throws IOException {
        String name = guarded(() -> properties.line(MESSAGE_CLASS));
        return Stream.of(Kind.values())
                .filter(kind -> kind.classes.matcher(name).matches())
                .findFirst()
                .orElseThrow();
    }

    public State state() throws IOException {
        return guarded(() -> {
            long verb = properties.number(LAST_VERB);
            return new State(
                    (properties.number(MESSAGE_FLAGS) & READ) != 0,
                    properties.number(FLAG_STATUS) == FLAGGED,
                    verb == REPLY || verb == REPLY_TO_ALL,
                    verb == FORWARD,
                    properties.texts(properties.object().idOf(MapiObject.Named.CATEGORIES)),
                    properties.time(DELIVERED_AT, SENT_AT, CREATED_AT).orElse(null));
        });
    }

    /** Reads all of the item except the bytes of its attached files. */
    public ConvertedMail asMime() throws IOException {
        return guarded(() -> {
            var builder = new MimeBodyBuilder();
            return new ConvertedMail(builder.message(properties, 0), builder.lostAttachments());
        });
    }

    /**
     * Both libraries trust the lengths and offsets in a file. In a damaged one they fail with any exception, ask for an
     * array that no heap holds, or follow a cycle until the stack ends.
     */
    static <T> T guarded(Reading<T> reading) throws IOException {
        try {
            return reading.run();
        } catch (PSTException | RuntimeException | OutOfMemoryError | StackOverflowError damage) {
            throw new IOException("The file is damaged", damage);
        }
    }
}
