package org.mailfathom.mail.folders;

import static java.util.stream.Collectors.joining;

import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.SequenceGenerator;
import jakarta.persistence.Table;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.mailfathom.mail.imap.FolderRole;
import org.mailfathom.mail.imap.FolderState;
import org.mailfathom.mail.imap.FolderUidListing;
import org.mailfathom.mail.imap.RemoteFolder;
import org.mailfathom.platform.core.Texts;
import org.mailfathom.platform.database.Transaction;

/** A folder of an account, and how far the sync has got with it. Its id survives a rename. */
@Entity
@Table(name = "folder")
public class Folder {

    /** What the configuration allows for a folder's mail. */
    public enum Exposure {
        SHOWN,
        /** Mirrored, so that its mail can be kept from tools wherever else it lies. */
        HIDDEN,
        EXCLUDED
    }

    @Id
    @SequenceGenerator(name = "folder_ids", sequenceName = "folder_ids", allocationSize = 1)
    @GeneratedValue(strategy = GenerationType.SEQUENCE, generator = "folder_ids")
    private long id;

    @Column(name = "account_id")
    private String accountId;

    @Column(name = "remote_name")
    private String remoteName;

    private String path;

    @Column(name = "folder_role")
    @Enumerated(EnumType.STRING)
    private @Nullable FolderRole role;

    private boolean selectable;

    @Enumerated(EnumType.STRING)
    private RemoteFolder.Kind kind;

    /** What {@link FolderTree#isJunkOrTrash} says, stored so that reading an email's places needs no tree. */
    private boolean discards;

    @Enumerated(EnumType.STRING)
    private Exposure exposure = Exposure.EXCLUDED;

    @Column(name = "followed_names")
    private String followedNames = "";

    @Column(name = "uid_validity")
    private long uidValidity;

    @Column(name = "uid_next")
    private long uidNext;

    @Column(name = "highest_mod_seq")
    private long highestModSeq;

    @Column(name = "message_count")
    private int messageCount;

    @Enumerated(EnumType.STRING)
    private FolderUidListing.Extent listing = FolderUidListing.Extent.NONE;

    private boolean outstanding;

    private boolean rewinding;

    @Column(name = "synchronized_at")
    private @Nullable Instant synchronizedAt;

    protected Folder() {}

    /** A new folder is excluded until the account's rules have been applied to it. */
    public Folder(String accountId, RemoteFolder remote) {
        this.accountId = accountId;
        this.remoteName = remote.name();
        this.path = remote.path();
        this.role = remote.role();
        this.selectable = remote.selectable();
        this.kind = remote.kind();
    }

    /**
     * Reads copies that no transaction manages. Every list and search begins with all of them, and entities cost several times as
     * much.
     */
    static List<Folder> copiesOf(Transaction transaction, Collection<String> accountIds) {
        return transaction.list("""
                select id, account_id, remote_name, path, folder_role, selectable, kind, discards, exposure, followed_names, uid_validity, uid_next,
                    highest_mod_seq, message_count, listing, outstanding, rewinding, synchronized_at
                from folder where account_id = any(?) order by id""", Folder::copyOf, accountIds);
    }

    private static Folder copyOf(ResultSet row) throws SQLException {
        var folder = new Folder();
        folder.id = row.getLong(1);
        folder.accountId = row.getString(2);
        folder.remoteName = row.getString(3);
        folder.path = row.getString(4);
        folder.role = row.getString(5) instanceof String role ? FolderRole.valueOf(role) : null;
        folder.selectable = row.getBoolean(6);
        folder.kind = RemoteFolder.Kind.valueOf(row.getString(7));
        folder.discards = row.getBoolean(8);
        folder.exposure = Exposure.valueOf(row.getString(9));
        folder.followedNames = row.getString(10);
        folder.uidValidity = row.getLong(11);
        folder.uidNext = row.getLong(12);
        folder.highestModSeq = row.getLong(13);
        folder.messageCount = row.getInt(14);
        folder.listing = FolderUidListing.Extent.valueOf(row.getString(15));
        folder.outstanding = row.getBoolean(16);
        folder.rewinding = row.getBoolean(17);
        folder.synchronizedAt =
                row.getObject(18, Long.class) instanceof Long millis ? Instant.ofEpochMilli(millis) : null;
        return folder;
    }

    /** This folder as the transaction manages it, so that a change is stored. */
    public Folder in(Transaction transaction) {
        return transaction.entities().find(Folder.class, id);
    }

    public long id() {
        return id;
    }

    public String accountId() {
        return accountId;
    }

    public String remoteName() {
        return remoteName;
    }

    public String path() {
        return path;
    }

    public @Nullable FolderRole role() {
        return role;
    }

    public boolean isSelectable() {
        return selectable;
    }

    public Exposure exposure() {
        return exposure;
    }

    /** Whether tools may read its mail: it is shown, or the server has deleted it and it still holds kept mail. */
    public boolean isReadable() {
        return isShown() || (isDeletedOnServer() && exposure == Exposure.SHOWN);
    }

    public boolean isDeletedOnServer() {
        return remoteName.isEmpty();
    }

    /** Whether tools may know of it, and the server has it. */
    public boolean isShown() {
        return selectable && exposure == Exposure.SHOWN;
    }

    public boolean isMirrored() {
        return selectable && exposure != Exposure.EXCLUDED;
    }

    public boolean isView() {
        return role != null && role.isView();
    }

    public RemoteFolder.Kind kind() {
        return kind;
    }

    public boolean isLabel() {
        return kind == RemoteFolder.Kind.LABEL;
    }

    /** It is junk or trash, or lies within one of them. */
    public boolean discards() {
        return discards;
    }

    public void markDiscarding(boolean withinJunkOrTrash) {
        discards = withinJunkOrTrash;
    }

    public List<String> followedNames() {
        return followedNames.lines().toList();
    }

    /** The folder's state on the server when its stored placements were listed. */
    public FolderState checkpoint() {
        return new FolderState(uidValidity, uidNext, highestModSeq, messageCount);
    }

    public FolderUidListing.Extent listing() {
        return listing;
    }

    /** Whether all its mail is listed, and all that is to be mirrored is stored. */
    public boolean isComplete() {
        return listing == FolderUidListing.Extent.WHOLE && !outstanding && !rewinding;
    }

    public Optional<Instant> synchronizedAt() {
        return Optional.ofNullable(synchronizedAt);
    }

    /** By its path, the server's name for it, or {@code role:} and its role, in any letter case. */
    public boolean isNamed(String name) {
        String wanted = Texts.caseless(name);
        return wanted.equals(Texts.caseless(path))
                || wanted.equals(Texts.caseless(remoteName))
                || (role != null && wanted.equals("role:" + role.word()));
    }

    public void updateFrom(RemoteFolder remote) {
        remoteName = remote.name();
        path = remote.path();
        role = remote.role();
        selectable = remote.selectable();
        kind = remote.kind();
    }

    /** The row stays for as long as its retired placements restrict mail, or it holds kept mail. */
    public void markDeletedOnServer() {
        remoteName = "";
        selectable = false;
    }

    /** Keeps it covered by these configured names, whatever it is renamed to. */
    public void follow(Collection<String> names) {
        followedNames =
                Stream.concat(followedNames.lines(), names.stream()).distinct().collect(joining("\n"));
    }

    public void expose(Exposure allowed) {
        exposure = allowed;
    }

    /** Starts over under a new UIDVALIDITY, with no known UID. */
    public void resetUidValidity(long newUidValidity) {
        markListed(new FolderState(newUidValidity, 0, 0, 0), FolderUidListing.Extent.NONE);
    }

    public void markListed(FolderState state, FolderUidListing.Extent extent) {
        uidValidity = state.uidValidity();
        uidNext = state.uidNext();
        highestModSeq = state.highestModSeq();
        messageCount = state.messageCount();
        listing = extent;
    }

    /** Makes the next scan list the whole folder again. Its placements stay. */
    public void rewind() {
        listing = FolderUidListing.Extent.NONE;
        rewinding = true;
    }

    public void endRewind() {
        rewinding = false;
    }

    public void markOutstanding(boolean mailIsQueued) {
        outstanding = mailIsQueued;
    }

    public void markSynchronized(Instant at) {
        synchronizedAt = at;
    }
}
