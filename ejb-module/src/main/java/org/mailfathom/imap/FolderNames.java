package org.mailfathom.imap;

import com.google.common.collect.Iterables;
import java.util.List;
import org.eclipse.angus.mail.imap.protocol.ListInfo;
import org.jspecify.annotations.Nullable;
import org.mailfathom.kernel.Refusal;

/** Makes, renames and deletes folders, by the server's own names for them. */
public final class FolderNames {
    private final Wire wire;
    private final String namespacePrefix;

    FolderNames(Wire wire, String namespacePrefix) {
        this.wire = wire;
        this.namespacePrefix = namespacePrefix;
    }

    /**
     * The name for a path.
     *
     * @param parent the server's name for the folder that the path starts in; absent for the top
     */
    public String nameFor(@Nullable String parent, String path) throws ImapFault {
        char separator = wire.call(() -> {
            ListInfo[] root = wire.list("", "INBOX");
            return root == null || root.length == 0 ? '/' : root[0].separator;
        });
        if (separator != '/' && path.indexOf(separator) >= 0) {
            throw Refusal.invalidArgument(
                    "On that mail server a name cannot hold \"" + separator + "\", which parts the levels there.");
        }
        return (parent == null ? namespacePrefix : parent + separator) + path.replace('/', separator);
    }

    public void create(String name) throws ImapFault {
        wire.stream("CREATE", List.of(name), answer -> {});
        subscribe("SUBSCRIBE", name);
    }

    /** The folders below it go along. {@code below} are their names until now. */
    public void rename(String name, String newName, List<String> below) throws ImapFault {
        leaveFolder();
        wire.stream("RENAME", List.of(name, newName), answer -> {});
        for (String old : Iterables.concat(List.of(name), below)) {
            subscribe("UNSUBSCRIBE", old);
            subscribe("SUBSCRIBE", newName + old.substring(name.length()));
        }
    }

    public void delete(String name) throws ImapFault {
        leaveFolder();
        wire.stream("DELETE", List.of(name), answer -> {});
        subscribe("UNSUBSCRIBE", name);
    }

    /** Servers hang up on a client whose open folder goes. */
    private void leaveFolder() throws ImapFault {
        wire.call(() -> wire.examine("INBOX"));
    }

    /** Many clients show only the folders that are subscribed. Some servers have no such thing. */
    private void subscribe(String verb, String name) throws ImapFault {
        try {
            wire.stream(verb, List.of(name), answer -> {});
        } catch (ImapFault fault) {
            fault.rethrowUnlessRefusal();
        }
    }
}
