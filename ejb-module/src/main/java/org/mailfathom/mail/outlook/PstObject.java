package org.mailfathom.mail.outlook;

import static java.util.Objects.requireNonNull;

import com.google.common.io.ByteSource;
import com.google.common.primitives.Ints;
import com.pff.PSTAttachment;
import com.pff.PSTMessage;
import com.pff.PSTRecipient;
import jakarta.inject.Named;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.poi.util.LittleEndian;

/**
 * An object in a PST file.
 *
 * @param stored java-libpst's message, attachment or recipient
 */
record PstObject(PstBlocks blocks, Object stored) implements MapiObject {
    private static final int MAX_VALUES = 1_000;

    @Override
    public Optional<Value> value(int id) throws IOException {
        if (!(LibpstInternals.cell(stored, id).orElse(null) instanceof LibpstInternals.Cell cell)) {
            return Optional.empty();
        }
        ByteSource bytes;
        if (cell.type() == Value.OBJECT) {
            bytes = subnode(LittleEndian.getInt(cell.bytes()));
        } else if (!cell.hasOnlyNumber()) {
            bytes = ByteSource.wrap(cell.bytes());
        } else if (cell.type() < Value.OBJECT) {
            bytes = ByteSource.wrap(Ints.toByteArray(Integer.reverseBytes(cell.number())));
        } else {
            // A recipient's value of several kilobytes is no name or address.
            bytes = stored instanceof PSTRecipient ? ByteSource.empty() : subnode(cell.number());
        }
        return Optional.of(new Value(cell.type(), bytes));
    }

    /** A count and the offset of each value come first ([MS-PST] §2.3.3.4.2). */
    @Override
    public List<Value> values(int id) throws IOException {
        if (!(value(id).orElse(null) instanceof Value all) || (all.type() & Value.MULTIPLE) == 0) {
            return List.of();
        }
        byte[] bytes = all.bytes().slice(0, MapiProperties.MAX_VALUE_BYTES).read();
        int count = bytes.length == 0 ? 0 : LittleEndian.getInt(bytes);
        List<Value> values = new ArrayList<>();
        for (int at = 1; at <= Math.min(count, MAX_VALUES); at++) {
            int from = LittleEndian.getInt(bytes, 4 * at);
            int to = at == count ? bytes.length : LittleEndian.getInt(bytes, 4 * at + 4);
            values.add(new Value(
                    all.type() & ~Value.MULTIPLE, ByteSource.wrap(bytes).slice(from, (long) to - from)));
        }
        return values;
    }

    @Override
    public int idOf(Named name) throws IOException {
        return LibpstInternals.idOf(blocks.file(), name);
    }

    @Override
    public List<MapiObject> recipients() throws IOException {
        return OutlookItem.guarded(() -> {
            var message = (PSTMessage) stored;
            List<MapiObject> recipients = new ArrayList<>();
            for (int at = 0, count = LibpstInternals.recipientCount(message); at < count; at++) {
                recipients.add(new PstObject(blocks, message.getRecipient(at)));
            }
            return recipients;
        });
    }

    @Override
    public int attachmentCount() throws IOException {
        return LibpstInternals.attachmentCount((PSTMessage) stored);
    }

    @Override
    public MapiObject attachment(int index) throws IOException {
        return OutlookItem.guarded(() -> new PstObject(blocks, ((PSTMessage) stored).getAttachment(index)));
    }

    @Override
    public MapiObject embeddedMessage() throws IOException {
        return OutlookItem.guarded(
                () -> new PstObject(blocks, requireNonNull(((PSTAttachment) stored).getEmbeddedPSTMessage())));
    }

    private ByteSource subnode(int id) throws IOException {
        long block =
                LibpstInternals.subnode(stored, id).orElseThrow(() -> new IOException("A value's node is missing"));
        return block == 0 ? ByteSource.empty() : blocks.bytesOf(block);
    }
}
