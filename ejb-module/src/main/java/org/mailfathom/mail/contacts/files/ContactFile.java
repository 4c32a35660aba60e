package org.mailfathom.mail.contacts.files;

import com.google.common.base.CharMatcher;
import com.google.common.io.ByteSource;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.mailfathom.mail.contacts.ContactData;
import org.mailfathom.platform.core.Refusal;
import org.mailfathom.platform.documents.TextDecoder;

/** The people in a CSV, vCard or JSON Lines file, and the rows that could not be read. */
public record ContactFile(List<Entry> entries, List<BadRow> badRows) {
    public static final int MAX_ROWS = 50_000;
    public static final int MAX_BYTES = 25 << 20;

    static final int MAX_ROW_LENGTH = 100_000;
    private static final int MAX_FIELDS = 1_000_000;

    public record Entry(int line, ContactData person) {}

    public record BadRow(int line, String cause) {}

    /** Takes the rows of a file one by one. */
    interface RowConsumer {
        /** The supplier throws a {@link Refusal} for a bad row. */
        void take(int line, Supplier<ContactRowParser> row);
    }

    /** Detects the format from the start of the file. */
    public static ContactFile read(ByteSource bytes) throws IOException {
        String text = textOf(bytes);
        var file = new ContactFile(new ArrayList<>(), new ArrayList<>());
        Map<String, Integer> linesByAddress = new HashMap<>();
        var fields = new AtomicInteger();
        RowConsumer rowConsumer = (line, row) -> {
            if (fields.addAndGet(file.take(line, row, linesByAddress)) > MAX_FIELDS) {
                throw Refusal.of(
                        Refusal.Code.LIMIT_EXCEEDED,
                        "The file has more than " + MAX_FIELDS
                                + " tags, fields and addresses in all. Split it, or drop columns.");
            }
        };
        String start = CharMatcher.whitespace().trimLeadingFrom(text);
        if (start.regionMatches(true, 0, ContactVCardFormat.BEGIN, 0, ContactVCardFormat.BEGIN.length())) {
            ContactVCardFormat.read(text, rowConsumer);
        } else if (start.matches("(?s)\\{.*|\\[\\s*\\{.*")) {
            ContactJsonLinesFormat.read(text, rowConsumer);
        } else {
            ContactCsvFormat.read(text, rowConsumer);
        }
        if (file.entries.isEmpty() && file.badRows.isEmpty()) {
            throw Refusal.invalidArgument("The file holds no contact.");
        }
        return file;
    }

    private static String textOf(ByteSource bytes) throws IOException {
        if (bytes.size() > MAX_BYTES) {
            throw Refusal.of(
                    Refusal.Code.LIMIT_EXCEEDED, "The file is larger than " + (MAX_BYTES >> 20) + " MB. Split it.");
        }
        return TextDecoder.decode(bytes.read());
    }

    /** Returns how many tags, fields and addresses the row has added. */
    private int take(int line, Supplier<ContactRowParser> row, Map<String, Integer> linesByAddress) {
        if (entries.size() + badRows.size() == MAX_ROWS) {
            throw Refusal.of(
                    Refusal.Code.LIMIT_EXCEEDED, "The file has more than " + MAX_ROWS + " contacts. Split it.");
        }
        try {
            ContactData contactData = row.get().data();
            Optional<Integer> earlier = contactData.addressKeys().stream()
                    .map(linesByAddress::get)
                    .filter(Objects::nonNull)
                    .findFirst();
            if (earlier.isPresent()) {
                badRows.add(new BadRow(line, "Line " + earlier.get() + " has that address already."));
            } else {
                contactData.addressKeys().forEach(key -> linesByAddress.put(key, line));
                entries.add(new Entry(line, contactData));
                return contactData.addresses().size()
                        + contactData.details().tags().size()
                        + contactData.details().fields().size();
            }
        } catch (Refusal refusal) {
            badRows.add(new BadRow(line, refusal.advice()));
        }
        return 0;
    }
}
