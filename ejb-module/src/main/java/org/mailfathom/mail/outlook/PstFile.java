package org.mailfathom.mail.outlook;

import com.pff.PSTException;
import com.pff.PSTFile;
import com.pff.PSTObject;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.poi.util.LittleEndian;
import org.jspecify.annotations.Nullable;

/** Reads the folders and items of a PST or OST file. It holds the folders and one item in memory. */
public final class PstFile implements Closeable {
    private static final byte[] SIGNATURE = {'!', 'B', 'D', 'N'};
    private static final int STORE = 0x21;
    private static final int ROOT = 0x122;
    private static final int MAX_DEPTH = 100;

    private static final int TOP_FOLDER = 0x35E0;
    private static final int TRASH_FOLDER = 0x35E3;
    private static final int SENT_FOLDER = 0x35E4;
    private static final int DRAFTS_FOLDER = 0x36D7;
    private static final int MORE_FOLDERS = 0x36D8;
    private static final int JUNK_AMONG_MORE = 4;
    private static final int ENTRY_ID_BYTES = 24;

    /** What the file itself says that a folder is for. */
    public enum Purpose {
        INBOX,
        SENT,
        DRAFTS,
        JUNK,
        TRASH
    }

    /** One level of a folder's path. The name is null if the folder is damaged or missing. */
    public record Level(@Nullable String name, @Nullable Purpose purpose) {}

    /** Takes the id of each item, and of its folder. */
    public interface Visitor {
        void visit(int itemId, int folderId) throws IOException;
    }

    private record StoredFolder(int parentId, @Nullable String name) {}

    private final PstContent content;
    private final PstBlocks blocks;
    private final PstNodeIndex index;
    private final Map<Integer, StoredFolder> folders = new HashMap<>();
    private final Map<Integer, Purpose> purposes = new HashMap<>();
    private int topId;

    private PstFile(PstContent content) throws IOException, PSTException {
        this.content = content;
        this.blocks = new PstBlocks(new PSTFile(content), content);
        this.index = new PstNodeIndex(content, blocks.file().getPSTFileType());
    }

    public static boolean beginsWith(byte[] start) {
        return start.length >= SIGNATURE.length
                && Arrays.equals(start, 0, SIGNATURE.length, SIGNATURE, 0, SIGNATURE.length);
    }

    /** A PST's password protects nothing, and is not asked for. */
    public static PstFile open(Path path) throws IOException {
        var content = new PstContent(path);
        try {
            boolean ansi = content.bytesAt(10, 1)[0] < PSTFile.PST_TYPE_UNICODE;
            if ((content.bytesAt(ansi ? 461 : 513, 1)[0] & 0xFF) > PSTFile.ENCRYPTION_TYPE_COMPRESSIBLE) {
                throw new OutlookLimitException(
                        "it has \"high encryption\", which is not read. In Outlook, copy its folders into a new PST");
            }
            content.seek(0);
            PstFile file = OutlookItem.guarded(() -> new PstFile(content));
            file.readFolders();
            return file;
        } catch (IOException e) {
            content.close();
            throw e;
        }
    }

    /** Returns how many pages of the file's index are damaged. The items that they list are not found. */
    public int forEachItem(Visitor visitor) throws IOException {
        return index.forEach((id, parentId) -> {
            if (PSTObject.getNodeType(id) == PSTObject.NID_TYPE_NORMAL_MESSAGE) {
                visitor.visit(id, parentId);
            }
        });
    }

    public OutlookItem item(int id) throws IOException {
        return OutlookItem.guarded(() -> new OutlookItem(node(id).object()));
    }

    /** The path as Outlook shows it, without "Top of Personal Folders". It is empty for that folder itself. */
    public List<Level> pathOf(int folderId) {
        List<Level> path = new ArrayList<>();
        for (int id = folderId; !isTop(id) && path.size() < MAX_DEPTH; ) {
            StoredFolder folder = folders.getOrDefault(id, new StoredFolder(ROOT, null));
            path.addFirst(new Level(folder.name(), purposes.get(id)));
            id = folder.parentId();
        }
        return path;
    }

    @Override
    public void close() throws IOException {
        content.close();
    }

    private boolean isTop(int id) {
        return id == ROOT
                || id == topId
                || (folders.get(id) instanceof StoredFolder folder
                        && ("IPM_SUBTREE".equals(folder.name())
                                || (!folders.containsKey(topId) && folder.parentId() == ROOT)));
    }

    private void readFolders() throws IOException {
        index.forEach((id, parentId) -> {
            try {
                if (id == STORE) {
                    topId = OutlookItem.guarded(() -> readStore(node(id)));
                } else if (PSTObject.getNodeType(id) == PSTObject.NID_TYPE_NORMAL_FOLDER) {
                    folders.put(id, new StoredFolder(parentId, OutlookItem.guarded(() -> readFolder(id, node(id)))));
                }
            } catch (IOException damage) {
                folders.put(id, new StoredFolder(parentId, null));
            }
        });
    }

    /** Returns the id of the top folder. */
    private int readStore(MapiProperties store) throws IOException {
        purposes.put(idIn(store.bytes(TRASH_FOLDER)), Purpose.TRASH);
        purposes.put(idIn(store.bytes(SENT_FOLDER)), Purpose.SENT);
        return idIn(store.bytes(TOP_FOLDER));
    }

    /** Returns its name. The inbox names the other special folders, and so does the root ([MS-OXOSFLD] §2.2.3). */
    private String readFolder(int id, MapiProperties folder) throws IOException {
        if (folder.bytes(DRAFTS_FOLDER).length > 0) {
            purposes.put(idIn(folder.bytes(DRAFTS_FOLDER)), Purpose.DRAFTS);
            purposes.putIfAbsent(id, Purpose.INBOX);
        }
        List<MapiObject.Value> more = folder.object().values(MORE_FOLDERS);
        if (more.size() > JUNK_AMONG_MORE) {
            purposes.put(idIn(more.get(JUNK_AMONG_MORE).bytes().read()), Purpose.JUNK);
        }
        return folder.line(MapiProperties.DISPLAY_NAME);
    }

    /** An entry id ends with the id of its node. Gives -1 for one that points to a server. */
    private static int idIn(byte[] entryId) {
        return entryId.length == ENTRY_ID_BYTES ? LittleEndian.getInt(entryId, ENTRY_ID_BYTES - 4) : -1;
    }

    private MapiProperties node(int id) throws IOException {
        content.beginItem();
        return new MapiProperties(
                new PstObject(blocks, LibpstInternals.open(blocks.file(), id)), MapiProperties.WESTERN);
    }
}
