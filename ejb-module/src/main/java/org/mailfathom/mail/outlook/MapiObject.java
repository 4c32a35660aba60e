package org.mailfathom.mail.outlook;

import com.google.common.io.ByteSource;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** A message, recipient, attachment or folder as its file holds it: properties by their ids ([MS-OXPROPS]). */
interface MapiObject {
    /** The properties whose ids differ from file to file. The id of {@link #CATEGORIES} is found by its name. */
    enum Named {
        CATEGORIES(PropertySet.PUBLIC_STRINGS, 0),
        SEQUENCE(PropertySet.APPOINTMENT, 0x8201),
        LOCATION(PropertySet.APPOINTMENT, 0x8208),
        START(PropertySet.APPOINTMENT, 0x820D),
        END(PropertySet.APPOINTMENT, 0x820E),
        ALL_DAY(PropertySet.APPOINTMENT, 0x8215),
        REPLACED_OCCURRENCE(PropertySet.APPOINTMENT, 0x8228),
        RECURRENCE_IN_WORDS(PropertySet.APPOINTMENT, 0x8232),
        MEETING_ID(PropertySet.MEETING, 0x0023);

        static final String CATEGORIES_NAME = "Keywords";

        final PropertySet set;
        final int number;

        Named(PropertySet set, int number) {
            this.set = set;
            this.number = number;
        }
    }

    enum PropertySet {
        PUBLIC_STRINGS,
        APPOINTMENT,
        MEETING
    }

    /** A value's type ([MS-OXCDATA] §2.11.1), and its bytes. Numbers are little-endian. */
    record Value(int type, ByteSource bytes) {
        static final int UNICODE = 0x1F;
        static final int STRING8 = 0x1E;
        static final int BINARY = 0x102;
        static final int OBJECT = 0x0D;
        static final int MULTIPLE = 0x1000;
    }

    Optional<Value> value(int id) throws IOException;

    /** The values of a property that has several strings or binaries. */
    List<Value> values(int id) throws IOException;

    /** Gives an id that no property has if the file does not know the name. */
    int idOf(Named name) throws IOException;

    List<MapiObject> recipients() throws IOException;

    int attachmentCount() throws IOException;

    MapiObject attachment(int index) throws IOException;

    /** The message that this attachment is. */
    MapiObject embeddedMessage() throws IOException;
}
