package org.mailfathom.mail.outlook;

import com.pff.PSTFile;
import com.pff.PSTObject;
import java.io.IOException;

/**
 * Walks a PST file's index of nodes ([MS-PST] §2.2.2.7), which lists every folder and message with its parent. It holds
 * one page for each level. java-libpst either holds the whole index in memory, or reads each folder's table of contents,
 * in quadratic time and only up to the first damaged item.
 */
final class PstNodeIndex {
    private static final int NODE_PAGE = 0x81;
    private static final int MAX_LEVELS = 8;

    interface Visitor {
        void visit(int id, int parentId) throws IOException;
    }

    /** Where a version of the format has the fields of its header and of a page. */
    private record Layout(int wordBytes, int rootAt, int countAt, int countBytes, int typeAt) {}

    private final PstContent content;
    private final Layout layout;
    private long pagesLeft;
    private int damagedPages;

    PstNodeIndex(PstContent content, int version) {
        this.content = content;
        this.layout = switch (version) {
            case PSTFile.PST_TYPE_ANSI -> new Layout(4, 188, 496, 1, 500);
            case PSTFile.PST_TYPE_2013_UNICODE -> new Layout(8, 224, 4056, 2, 4072);
            default -> new Layout(8, 224, 488, 1, 496);
        };
    }

    /** Returns how many pages of the index were damaged, and so passed over. */
    int forEach(Visitor visitor) throws IOException {
        damagedPages = 0;
        // Pages that point to each other must not make the walk longer than the file.
        pagesLeft = content.size() / layout.typeAt();
        content.beginItem();
        walk(number(content.bytesAt(layout.rootAt(), layout.wordBytes()), 0, layout.wordBytes()), MAX_LEVELS, visitor);
        return damagedPages;
    }

    private void walk(long offset, int levelAbove, Visitor visitor) throws IOException {
        if (offset < 0 || offset > content.size() - layout.typeAt() - 1 || pagesLeft-- <= 0) {
            damagedPages++;
            return;
        }
        content.beginItem();
        byte[] page = content.bytesAt(offset, layout.typeAt() + 1);
        int word = layout.wordBytes();
        int count = (int) number(page, layout.countAt(), layout.countBytes());
        int entryBytes = page[layout.countAt() + 2 * layout.countBytes()] & 0xFF;
        int level = page[layout.countAt() + 2 * layout.countBytes() + 1] & 0xFF;
        if ((page[layout.typeAt()] & 0xFF) != NODE_PAGE
                || level >= levelAbove
                || entryBytes != (level == 0 ? 4 : 3) * word
                || count * entryBytes > layout.countAt()) {
            damagedPages++;
            return;
        }
        for (int at = 0; at < count * entryBytes; at += entryBytes) {
            if (level == 0) {
                visitor.visit((int) number(page, at, 4), (int) number(page, at + 3 * word, 4));
            } else {
                walk(number(page, at + 2 * word, word), level, visitor);
            }
        }
    }

    private static long number(byte[] bytes, int at, int length) {
        return PSTObject.convertLittleEndianBytesToLong(bytes, at, at + length);
    }
}
