package org.mailfathom.mail.contacts.files;

import static java.util.stream.Collectors.joining;

import com.google.common.base.CharMatcher;
import com.google.common.base.Strings;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import java.io.IOException;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVPrinter;
import org.apache.commons.csv.CSVRecord;
import org.apache.commons.csv.QuoteMode;
import org.mailfathom.mail.contacts.Contact;
import org.mailfathom.mail.contacts.ContactColumn;
import org.mailfathom.mail.contacts.ContactTagsAndFields;
import org.mailfathom.platform.core.Refusal;

/** Reads and writes contacts as CSV, including the exports of Google and Outlook. */
final class ContactCsvFormat {
    private static final List<Character> SEPARATORS = List.of(',', ';', '\t', '|');
    private static final int MAX_HEADING_ROW = 20;
    private static final int MAX_COLUMNS = 1_000;
    private static final List<String> OWN_HEADINGS = List.of("name", "email", "other_email", "tags", "note");

    /** What a spreadsheet takes for the start of a formula, behind any number of the quotes that keep it text. */
    private static final Pattern FORMULA = Pattern.compile("'*[=+\\-@\\t\\r\\n＝＋－＠]");

    private record Heading(char separator, long record, List<String> names) {}

    private ContactCsvFormat() {}

    static void read(String text, ContactFile.RowConsumer rowConsumer) throws IOException {
        Heading heading = headingOf(text);
        // In our own export, a field keeps its name in whatever language.
        boolean exported = Collections.indexOfSubList(heading.names(), OWN_HEADINGS) == 0;
        List<ContactColumn> columns = heading.names().stream()
                .map(exported ? ContactColumn::of : ContactHeadings::columnOf)
                .toList();
        int line = 1;
        var rowLimitedReader = new RowLimitedReader(text);
        try (CSVParser parser = parserOf(rowLimitedReader, heading.separator())) {
            for (CSVRecord record : parser) {
                rowLimitedReader.endOfRow();
                if (record.getRecordNumber() > heading.record()
                        && !record.stream().allMatch(CharMatcher.whitespace()::matchesAllOf)) {
                    rowConsumer.take(line, () -> rowOf(record, heading.names(), columns));
                }
                line = (int) parser.getCurrentLineNumber() + 1;
            }
        } catch (UncheckedIOException malformed) {
            throw Refusal.invalidArgument(
                    "Line " + line + " has a quote that is not closed where its cell ends, or more than "
                            + ContactFile.MAX_ROW_LENGTH + " characters.");
        }
    }

    /** Writes a byte-order mark first, without which Excel does not detect UTF-8. */
    static void write(Iterable<Contact> contacts, Set<String> fields, Writer out) throws IOException {
        out.write('\uFEFF');
        var printer = new CSVPrinter(
                out, CSVFormat.RFC4180.builder().setQuoteMode(QuoteMode.ALL).get());
        printer.printRecord(Iterables.concat(OWN_HEADINGS, fields));
        for (Contact contact : contacts) {
            List<String> cells = new ArrayList<>(List.of(
                    contact.displayName(),
                    contact.preferredAddress(),
                    contact.addresses().stream().skip(1).collect(joining(", ")),
                    String.join(", ", contact.tags()),
                    Strings.nullToEmpty(contact.note())));

            fields.forEach(field -> cells.add(contact.fields().getOrDefault(field, "")));
            printer.printRecord(
                    Lists.transform(cells, cell -> FORMULA.matcher(cell).lookingAt() ? "'" + cell : cell));
        }
        printer.flush();
    }

    /** Finds the first row that names a column of addresses, with the separator that gives the most columns. Rows above it are ignored. */
    private static Heading headingOf(String text) throws IOException {
        List<Heading> found = new ArrayList<>();
        for (char separator : SEPARATORS) {
            try (CSVParser parser = parserOf(new RowLimitedReader(text), separator)) {
                parser.stream()
                        .limit(MAX_HEADING_ROW)
                        .filter(record ->
                                record.size() <= MAX_COLUMNS && record.stream().noneMatch(cell -> cell.contains("@")))
                        .map(record -> new Heading(
                                separator,
                                record.getRecordNumber(),
                                record.stream()
                                        .map(ContactTagsAndFields::fieldNameOf)
                                        .toList()))
                        .filter(row -> row.names().stream()
                                .anyMatch(name -> ContactHeadings.columnOf(name) == ContactColumn.ADDRESS))
                        .forEachOrdered(found::add);
            } catch (UncheckedIOException notThisSeparator) {
                // A heading that was found before the fault still counts, and the reading names its line.
            }
        }
        return found.stream()
                .max(Comparator.comparingLong(heading ->
                        heading.names().stream().filter(name -> !name.isEmpty()).count()))
                .orElseThrow(
                        () -> Refusal.invalidArgument(
                                "The file is not vCard or JSON Lines, and none of its first " + MAX_HEADING_ROW
                                        + " rows has a column headed Email, in a language that is known. Save it as CSV, with a row of headings."));
    }

    private static CSVParser parserOf(RowLimitedReader rowLimitedReader, char separator) throws IOException {
        return CSVFormat.RFC4180
                .builder()
                .setDelimiter(separator)
                .setIgnoreSurroundingSpaces(true)
                .get()
                .parse(rowLimitedReader);
    }

    private static ContactRowParser rowOf(CSVRecord record, List<String> names, List<ContactColumn> columns) {
        if (!record.stream().skip(names.size()).allMatch(String::isBlank)) {
            throw Refusal.invalidArgument("It has " + record.size() + " cells, and the headings " + names.size()
                    + ". A cell that holds the separator needs quotes.");
        }
        var row = new ContactRowParser();
        for (int at = 0; at < Math.min(record.size(), names.size()); at++) {
            String cell = record.get(at);
            row.add(
                    names.get(at),
                    columns.get(at),
                    cell.startsWith("'") && FORMULA.matcher(cell).lookingAt() ? cell.substring(1) : cell);
        }
        return row;
    }

    /** Fails within a row that is too long, before the parser has made a string of each of its cells. */
    private static final class RowLimitedReader extends StringReader {
        private int read;

        RowLimitedReader(String text) {
            super(text);
        }

        void endOfRow() {
            read = 0;
        }

        @Override
        public int read(char[] buffer, int offset, int length) throws IOException {
            if (read > ContactFile.MAX_ROW_LENGTH) {
                throw new IOException("The row is too long");
            }
            read += length;
            return super.read(buffer, offset, length);
        }
    }
}
