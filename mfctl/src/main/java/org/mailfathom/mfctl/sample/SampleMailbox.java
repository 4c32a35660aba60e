package org.mailfathom.mfctl.sample;

import java.time.Instant;
import java.util.Comparator;
import java.util.List;

/** The mail of Ann Example, a landscape architect. Every person and firm in it is fictional. */
public final class SampleMailbox {
    public static final String ADDRESS = "ann@example.org";
    public static final String DISPLAY_NAME = "Ann Example";

    private static final List<String> TOPICS = List.of(
            "harbour", "office", "personal", "travel", "invoices", "lists", "languages", "notifications", "junk");

    private SampleMailbox() {}

    /** Every mail, oldest first, dated so that the newest arrived shortly before {@code now}. */
    public static List<SampleMail> mails(Instant now) {
        var script = new Script(new Timeline(now));
        return TOPICS.stream()
                .flatMap(topic -> script.letters(topic).stream())
                .sorted(Comparator.comparing(Letter::sentAt))
                .map(letter -> new SampleMail(
                        letter.folder(), Mime.of(letter), letter.sentAt().toInstant(), letter.seen(), letter.flagged()))
                .toList();
    }
}
