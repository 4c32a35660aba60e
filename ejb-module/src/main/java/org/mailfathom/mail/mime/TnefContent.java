package org.mailfathom.mail.mime;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.ByteSource;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.poi.hmef.HMEFMessage;
import org.apache.poi.hmef.attribute.MAPIAttribute;
import org.apache.poi.hmef.attribute.MAPIRtfAttribute;
import org.apache.poi.hmef.attribute.MAPIStringAttribute;
import org.apache.poi.hmef.attribute.TNEFAttribute;
import org.apache.poi.hmef.attribute.TNEFProperty;
import org.apache.poi.hsmf.datatypes.MAPIProperty;
import org.jspecify.annotations.Nullable;

/**
 * What Outlook packed into winmail.dat ([MS-OXTNEF]).
 *
 * @param items the embedded Outlook items, each a wrapper of its own, and the files that are only among the properties
 * @param body the text of the mail, as a file whose name tells its format
 * @param isComplete every attachment could be taken out; an embedded Outlook item cannot
 */
record TnefContent(
        String subject,
        List<File> files,
        List<File> items,
        @Nullable File body,
        boolean isComplete) {
    private static final int MAX_ATTRIBUTES = 20 * MimeParserLimits.MAX_PARTS;
    private static final int ATTACH_DATA = 0x0006800F;
    private static final int SIGNATURE = 0x223E9F78;
    private static final int INTERFACE_ID_BYTES = 16;

    /** POI makes an object of every few bytes that are not a file's content. */
    private static final int MAX_PROPERTY_BYTES = 4 * 1024 * 1024;

    record File(String name, ByteSource content) {
        File(String name, byte[] bytes) {
            this(name, ByteSource.wrap(bytes));
        }
    }

    /** Null when the wrapper is damaged. */
    static @Nullable TnefContent open(byte[] wrapper) {
        if (!isWellFramed(wrapper)) {
            return null;
        }
        try {
            var message = new HMEFMessage(new ByteArrayInputStream(wrapper));
            var files = new ArrayList<File>();
            var items = new ArrayList<File>();
            for (var attachment : message.getAttachments()) {
                TNEFAttribute data = attachment.getAttribute(TNEFProperty.ID_ATTACHDATA);
                String name = attachment.getLongFilename();
                if (name == null || name.isBlank()) {
                    name = Objects.toString(attachment.getFilename(), "");
                }
                if (data != null) {
                    files.add(new File(name, data.getData()));
                }
                if (attachment.getMAPIAttribute(MAPIProperty.ATTACH_DATA) instanceof MAPIAttribute object) {
                    byte[] bytes = object.getData();
                    if (isMessage(bytes)) {
                        items.add(new File(
                                (name.isBlank() ? "message" : name) + ".tnef",
                                ByteSource.wrap(bytes).slice(INTERFACE_ID_BYTES, bytes.length)));
                    } else if (data == null) {
                        items.add(new File(name, bytes));
                    }
                }
            }
            return new TnefContent(
                    Objects.toString(message.getSubject(), ""),
                    files,
                    items,
                    bodyOf(message),
                    files.size() == message.getAttachments().size());
        } catch (IOException | RuntimeException e) {
            return null;
        }
    }

    /**
     * Whether the attributes fill the wrapper exactly (§2.1.3.2). POI allocates any length that an attribute claims,
     * and does not notice a truncated wrapper.
     */
    private static boolean isWellFramed(byte[] wrapper) {
        var bytes = ByteBuffer.wrap(wrapper).order(ByteOrder.LITTLE_ENDIAN);
        long at = 6; // signature and key
        int attributes = 0;
        long propertyBytes = 0;
        while (at + 9 <= wrapper.length && attributes++ < MAX_ATTRIBUTES) {
            long length = Integer.toUnsignedLong(bytes.getInt((int) at + 5));
            propertyBytes += bytes.getInt((int) at + 1) == ATTACH_DATA ? 0 : length;
            at += 9 + length + 2; // level, id, length, data, checksum
        }
        // Some gateways add a line end.
        return attributes > 0
                && propertyBytes <= MAX_PROPERTY_BYTES
                && at <= wrapper.length
                && at + 2 >= wrapper.length;
    }

    /** An embedded object begins with the id of its interface. That of a message is followed by another wrapper. */
    private static boolean isMessage(byte[] object) {
        return object.length >= INTERFACE_ID_BYTES + Integer.BYTES
                && ByteBuffer.wrap(object).order(ByteOrder.LITTLE_ENDIAN).getInt(INTERFACE_ID_BYTES) == SIGNATURE;
    }

    private static @Nullable File bodyOf(HMEFMessage message) {
        MAPIAttribute html = message.getMessageMAPIAttribute(MAPIProperty.BODY_HTML);
        if (html != null) {
            return new File("body.html", bytesOf(html));
        }
        MAPIAttribute plain = message.getMessageMAPIAttribute(MAPIProperty.BODY);
        if (plain != null) {
            return new File("body.txt", bytesOf(plain));
        }
        TNEFAttribute legacy = message.getMessageAttribute(TNEFProperty.ID_BODY);
        if (legacy != null) {
            return new File("body.txt", legacy.getData());
        }
        return message.getMessageMAPIAttribute(MAPIProperty.RTF_COMPRESSED) instanceof MAPIRtfAttribute rtf
                ? new File("body.rtf", rtf.getData())
                : null;
    }

    private static byte[] bytesOf(MAPIAttribute attribute) {
        return attribute instanceof MAPIStringAttribute text
                ? text.getDataString().getBytes(UTF_8)
                : attribute.getData();
    }
}
