package org.mailfathom.platform.documents;

import com.google.common.base.Utf8;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Decodes the names in an archive that are in the unnamed charset of the packer's machine. */
final class LegacyFileNames {
    /** Windows packs names in the code page of DOS, which is this one in western Europe. Tika does not detect it in a name. */
    private static final Charset WESTERN_DOS = Charset.forName("IBM850");

    /** What another charset gives if read as that one: a sign, three accents in a row, or a capital or bracket after a small accented letter. */
    private static final Pattern NOT_WESTERN =
            Pattern.compile("[\\P{ASCII}&&\\P{L}]|\\P{ASCII}{3}|[\\p{Ll}&&\\P{ASCII}][@-^]|[a-z][\\p{Lu}&&\\P{ASCII}]");

    private LegacyFileNames() {}

    /** Has the entries whose names are not UTF-8. They are taken together, since one name is too short to tell a charset by. */
    static <T> IdentityHashMap<T, String> decode(
            List<T> entries, Predicate<T> hasNoCharset, Function<T, byte[]> rawName) throws IOException {
        List<T> unknown = entries.stream()
                .filter(hasNoCharset.and(entry -> !Utf8.isWellFormed(rawName.apply(entry))))
                .toList();
        var lines = new ByteArrayOutputStream();
        for (T entry : unknown) {
            lines.writeBytes(rawName.apply(entry));
            lines.write('\n');
        }
        String western = lines.toString(WESTERN_DOS);
        List<String> decoded = (NOT_WESTERN.matcher(western).find() ? TextDecoder.decode(lines.toByteArray()) : western)
                .lines()
                .toList();
        IdentityHashMap<T, String> names = new IdentityHashMap<>();
        for (int index = 0; decoded.size() == unknown.size() && index < decoded.size(); index++) {
            names.put(unknown.get(index), decoded.get(index));
        }
        return names;
    }
}
