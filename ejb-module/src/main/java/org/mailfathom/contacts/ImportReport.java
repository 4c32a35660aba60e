package org.mailfathom.contacts;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import java.util.List;
import java.util.stream.Stream;
import org.mailfathom.kernel.Room;

/**
 * What an import does with a file.
 *
 * @param existing are in the book already, and stay as they are
 * @param erased were erased from it, and are not brought back
 * @param suppressed of the added and the existing; campaigns go on leaving them out
 * @param badRows as many as there is room for; {@code bad} counts all
 */
public record ImportReport(
        int rows, int added, int existing, int erased, int suppressed, int bad, List<ContactFile.BadRow> badRows) {
    static ImportReport of(List<Intake.Fate> fates, int suppressed, List<ContactFile.BadRow> badRows) {
        Multiset<Intake.Fate> counted = HashMultiset.create(fates);
        return new ImportReport(
                fates.size() + badRows.size(),
                counted.count(Intake.Fate.NEW),
                counted.count(Intake.Fate.EXISTS),
                counted.count(Intake.Fate.ERASED),
                suppressed,
                badRows.size(),
                badRows);
    }

    ImportReport within(Room room) {
        return new ImportReport(rows, added, existing, erased, suppressed, bad, room.take(badRows));
    }

    public ImportReport plus(ImportReport other) {
        return new ImportReport(
                rows + other.rows,
                added + other.added,
                existing + other.existing,
                erased + other.erased,
                suppressed + other.suppressed,
                bad + other.bad,
                Stream.concat(badRows.stream(), other.badRows.stream()).toList());
    }

    public List<String> inWords() {
        return List.of(
                added + " new",
                existing + " in the book already, and left as they are",
                erased + " erased before, and not brought back",
                suppressed + " suppressed, which they stay",
                bad + " bad");
    }
}
