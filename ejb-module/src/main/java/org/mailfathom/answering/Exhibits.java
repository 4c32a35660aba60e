package org.mailfathom.answering;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import org.mailfathom.database.Database;
import org.mailfathom.documents.FileText;
import org.mailfathom.kernel.Json;
import org.mailfathom.kernel.Room;
import org.mailfathom.mailbox.AttachmentTexts;
import org.mailfathom.mailbox.Derived;
import org.mailfathom.mailbox.Email;
import org.mailfathom.mailbox.VisibleEmail;
import org.mailfathom.mime.ParsedMail;
import org.mailfathom.search.Retrieval;

/**
 * The emails that fit into one prompt, the best first.
 *
 * @param reduced the model's context has shortened one of them, or kept one out
 */
record Exhibits(List<Exhibit> list, boolean reduced) {
    private static final int MAIL_CHARACTERS = 20_000;
    private static final int MAX_DIVISOR = 8;

    /** An email is shortened until it leaves room for this many of its size. */
    private static final int MIN_EMAILS = 4;

    /** {@code bytes} is what the model's context has room for. */
    static Exhibits of(Database database, Retrieval.Retrieved found, int bytes) {
        var room = new Room(MAIL_CHARACTERS);
        List<Exhibit> list = new ArrayList<>();
        boolean reduced = false;
        int left = bytes;
        for (VisibleEmail visible : found.emails()) {
            Email email = visible.email();
            ParsedMail mail = database.call(transaction -> Derived.of(transaction, email));
            SortedMap<Integer, FileText> files =
                    database.call(transaction -> AttachmentTexts.stored(transaction, email.key(), FileText.LONGEST));
            Exhibit exhibit = Exhibit.of(email, mail, files, found.highlights(), 1);
            int share = Math.min(left, bytes / MIN_EMAILS);
            for (int divisor = 2; divisor <= MAX_DIVISOR && bytesOf(exhibit) > share; divisor *= 2) {
                Exhibit shorter = Exhibit.of(email, mail, files, found.highlights(), divisor);
                reduced |= bytesOf(shorter) < bytesOf(exhibit);
                exhibit = shorter;
            }
            if (bytesOf(exhibit) > left) {
                reduced = true;
            } else if (room.admits(exhibit.shown())) {
                left -= bytesOf(exhibit);
                list.add(exhibit);
            }
        }
        return new Exhibits(List.copyOf(list), reduced);
    }

    private static int bytesOf(Exhibit exhibit) {
        return Json.of(exhibit.shown()).getBytes(UTF_8).length + 1;
    }
}
