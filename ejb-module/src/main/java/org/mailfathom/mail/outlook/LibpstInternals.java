package org.mailfathom.mail.outlook;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.pff.DescriptorIndexNode;
import com.pff.PSTException;
import com.pff.PSTFile;
import com.pff.PSTMessage;
import com.pff.PSTObject;
import com.pff.PSTRecipient;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.jspecify.annotations.Nullable;

/**
 * All that we need of java-libpst's private parts, so an upgrade of it must begin here. Its public getters lack the SMTP
 * addresses of Exchange senders and the flag, decode old strings and RTF in the wrong charset, and answer with nothing
 * where an item is damaged.
 */
final class LibpstInternals {
    private static final int RECIPIENT_TABLE = 0x692;

    /** A property as stored: its bytes, or else a number that is the value itself or the id of a subnode. */
    @SuppressWarnings("ArrayRecordComponent")
    record Cell(int type, int number, byte[] bytes, boolean hasOnlyNumber) {}

    /** Where a block lies in the file. */
    record Block(long offset, int length) {}

    private static final Method NODE = method(PSTFile.class, "getDescriptorIndexNode", long.class);
    private static final Method BLOCK = method(PSTFile.class, "getOffsetIndexNode", long.class);
    private static final Method ID_BY_NUMBER = method(PSTFile.class, "getNameToIdMapItem", int.class, int.class);
    private static final Method ID_BY_NAME = method(PSTFile.class, "getPublicStringToIdMapItem", String.class);
    private static final Method DECODE = method(PSTObject.class, "decode", byte[].class);
    private static final Method READ_ATTACHMENTS = method(PSTMessage.class, "processAttachments");

    private LibpstInternals() {}

    /** Opens any node as a message, since the library's own choice of a class prints a line for each class that it lacks. */
    static PSTMessage open(PSTFile file, int id) throws IOException {
        try {
            Constructor<PSTMessage> constructor =
                    PSTMessage.class.getDeclaredConstructor(PSTFile.class, DescriptorIndexNode.class);
            constructor.setAccessible(true);
            return constructor.newInstance(file, call(NODE, file, (long) id));
        } catch (ReflectiveOperationException damage) {
            throw new IOException("The node cannot be read", damage);
        }
    }

    /** The owner is a {@link PSTObject} or a {@link PSTRecipient}. */
    static Optional<Cell> cell(Object owner, int id) {
        Map<?, ?> cells = (Map<?, ?>) field(owner, owner instanceof PSTRecipient ? "details" : "items");
        return Optional.ofNullable(cells.get(id))
                .map(cell -> new Cell(
                        (int) field(cell, "entryValueType"),
                        (int) field(cell, "entryValueReference"),
                        (byte[]) field(cell, "data"),
                        (boolean) field(cell, "isExternalValueReference")));
    }

    /** The id of the block that holds a subnode's data. */
    static Optional<Long> subnode(Object owner, int id) {
        return owner instanceof PSTObject && fieldOrNull(owner, "localDescriptorItems") instanceof Map<?, ?> subnodes
                ? Optional.ofNullable(subnodes.get(id))
                        .map(subnode -> Integer.toUnsignedLong((int) field(subnode, "offsetIndexIdentifier")))
                : Optional.empty();
    }

    static Block block(PSTFile file, long id) throws IOException {
        Object entry = call(BLOCK, file, id);
        return new Block((long) field(entry, "fileOffset"), (int) field(entry, "size"));
    }

    /** Undoes the format's "compressible encryption", in place. */
    static void decode(byte[] block) throws IOException {
        call(DECODE, PSTObject.class, (Object) block);
    }

    static int idOf(PSTFile file, MapiObject.Named name) throws IOException {
        return (int)
                switch (name.set) {
                    case PUBLIC_STRINGS -> call(ID_BY_NAME, file, MapiObject.Named.CATEGORIES_NAME);
                    case APPOINTMENT -> call(ID_BY_NUMBER, file, name.number, PSTFile.PSETID_Appointment);
                    case MEETING -> call(ID_BY_NUMBER, file, name.number, PSTFile.PSETID_Meeting);
                };
    }

    static int recipientCount(PSTMessage message) throws IOException, PSTException {
        int count = message.getNumberOfRecipients();
        if (subnode(message, RECIPIENT_TABLE).isPresent() && fieldOrNull(message, "recipientTable") == null) {
            throw new IOException("The table of recipients cannot be read");
        }
        return count;
    }

    static int attachmentCount(PSTMessage message) throws IOException {
        call(READ_ATTACHMENTS, message);
        return message.getNumberOfAttachments();
    }

    private static Object field(Object owner, String name) {
        return requireNonNull(fieldOrNull(owner, name));
    }

    private static @Nullable Object fieldOrNull(Object owner, String name) {
        try {
            return FieldUtils.readField(owner, name, true);
        } catch (IllegalAccessException e) {
            throw new IllegalStateException("java-libpst does not give its field " + name, e);
        }
    }

    private static Object call(Method method, Object owner, Object... arguments) throws IOException {
        try {
            return requireNonNullElse(method.invoke(owner, arguments), owner);
        } catch (ReflectiveOperationException damage) {
            throw new IOException("The file is damaged", damage);
        }
    }

    private static Method method(Class<?> type, String name, Class<?>... parameters) {
        try {
            Method method = type.getDeclaredMethod(name, parameters);
            method.setAccessible(true);
            return method;
        } catch (NoSuchMethodException e) {
            throw new LinkageError("java-libpst has no method " + name, e);
        }
    }
}
