package org.mailfathom.search;

import com.google.common.base.Joiner;
import com.google.common.base.Preconditions;
import com.google.common.base.Splitter;
import com.google.common.collect.Streams;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.lucene.index.BinaryDocValues;
import org.apache.lucene.index.DocValues;
import org.apache.lucene.index.LeafReader;
import org.apache.lucene.util.BytesRef;
import org.mailfathom.imap.MailFlags;
import org.mailfathom.kernel.Texts;
import org.mailfathom.mailbox.Place;
import org.mailfathom.mailbox.VisibleEmail;
import org.mailfathom.mailbox.Whereabouts;

/**
 * Where an email lies, and its flags. The index holds this as one value that it can change in place, so that a move does not index the
 * mail's words again.
 *
 * @param keywords in the form in which they are compared
 */
record Standing(boolean seen, boolean flagged, List<Long> folderIds, List<String> keywords) {
    static final String SEEN = "seen";
    static final String FLAGGED = "flagged";

    static String markOfFolder(long id) {
        return "in " + id;
    }

    static String markOfKeyword(String keyword) {
        return "keyword " + keyword;
    }

    /** All that it can be found by. */
    List<String> marks() {
        return Streams.concat(
                        Stream.of(SEEN).filter(unused -> seen),
                        Stream.of(FLAGGED).filter(unused -> flagged),
                        folderIds.stream().map(Standing::markOfFolder),
                        keywords.stream().map(Standing::markOfKeyword))
                .toList();
    }

    static Standing of(VisibleEmail email) {
        return of(email.flags(), email.folderPaths().keySet().stream());
    }

    /** Of one that is visible. */
    static Standing of(Whereabouts email) {
        return of(
                email.shown().stream().map(Place::flags).reduce(MailFlags::plus).orElseThrow(),
                email.shown().stream().map(Place::folderId));
    }

    private static Standing of(MailFlags flags, Stream<Long> folderIds) {
        return new Standing(
                flags.seen(),
                flags.flagged(),
                folderIds.distinct().toList(),
                flags.keywords().stream().map(Texts::caseless).toList());
    }

    /** Reads the standings of one segment's documents, in rising order. There are few that differ, and each is unpacked once. */
    static final class Reader {
        private final BinaryDocValues values;
        private final Map<BytesRef, Standing> unpacked = new HashMap<>();
        private BytesRef lastBytes = new BytesRef();
        private Standing last = new Standing(false, false, List.of(), List.of());

        Reader(LeafReader segment) throws IOException {
            values = DocValues.getBinary(segment, EmailDocument.STANDING);
        }

        Standing of(int document) throws IOException {
            Preconditions.checkState(has(document));
            return current();
        }

        /** One that could not be indexed has none, and is deleted. */
        boolean has(int document) throws IOException {
            return values.advanceExact(document);
        }

        Standing current() throws IOException {
            BytesRef bytes = values.binaryValue();
            if (!bytes.bytesEquals(lastBytes)) {
                lastBytes = BytesRef.deepCopyOf(bytes);
                last = unpacked.computeIfAbsent(lastBytes, packed -> unpack(packed.utf8ToString()));
            }
            return last;
        }
    }

    /** As in {@code "10;3 17;todo"}. A keyword holds no space. */
    String packed() {
        return (seen ? "1" : "0") + (flagged ? "1;" : "0;") + Joiner.on(' ').join(folderIds) + ";"
                + String.join(" ", keywords);
    }

    static Standing unpack(String packed) {
        List<String> parts = Splitter.on(';').limit(3).splitToList(packed);
        Splitter words = Splitter.on(' ').omitEmptyStrings();
        return new Standing(
                parts.getFirst().charAt(0) == '1',
                parts.getFirst().charAt(1) == '1',
                words.splitToStream(parts.get(1)).map(Long::valueOf).toList(),
                words.splitToList(parts.getLast()));
    }
}
