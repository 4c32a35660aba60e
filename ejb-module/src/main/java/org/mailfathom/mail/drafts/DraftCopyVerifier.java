package org.mailfathom.mail.drafts;

import jakarta.inject.Inject;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import org.mailfathom.mail.DraftId;
import org.mailfathom.mail.actions.MailActionFailures;
import org.mailfathom.mail.folders.Folder;
import org.mailfathom.mail.imap.ImapConnection;
import org.mailfathom.mail.imap.ImapException;
import org.mailfathom.mail.imap.WritableFolder;
import org.mailfathom.mail.mailbox.RawMailStore;
import org.mailfathom.mail.sync.ImapWriteConnections;
import org.mailfathom.platform.actions.SourceCheck;
import org.mailfathom.platform.cluster.NodeLeases;
import org.mailfathom.platform.core.Component;
import org.mailfathom.platform.encryption.ScratchFile;

/** Asks the mail server whether the owner has changed or removed a draft's copies. The mirror may be too far behind to tell. */
@Component
public final class DraftCopyVerifier {
    /** More than the largest draft that we write. */
    private static final long MAX_BYTES = 64L << 20;

    @Inject
    DraftRepository drafts;

    @Inject
    ImapWriteConnections connections;

    @Inject
    RawMailStore rawMail;

    @Inject
    NodeLeases leases;

    /** Only the account's own node asks the server, because another could meet a copy that is just being replaced. */
    SourceCheck check(Draft draft, boolean sending) {
        try {
            boolean mayAsk = sending || leases.holds(draft.accountId());
            boolean untouched = (mayAsk && !drafts.copiesOf(draft.id()).isEmpty())
                    ? connections.use(draft.accountId(), connection -> isUntouched(draft.id(), connection))
                    : isStillOurs(draft.id());
            return untouched ? SourceCheck.UNCHANGED : new SourceCheck.Stale(Draft.TAKEN_OVER);
        } catch (ImapException e) {
            return new SourceCheck.Unsure(MailActionFailures.of(e));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Abandons a draft that its owner has touched. Otherwise each of its copies has its current UID on return. */
    boolean isUntouched(DraftId id, ImapConnection connection) throws ImapException, IOException {
        boolean newest = true;
        for (DraftCopy copy : drafts.copiesOf(id).reversed()) {
            boolean unconfirmed = copy.uid() == 0;
            List<Long> sameMessageId = List.of();
            boolean found = false;
            if (drafts.folderOf(copy).orElse(null) instanceof Folder folder) {
                WritableFolder selected = connection.select(folder.remoteName());
                sameMessageId = selected.find(copy.messageId(), null);
                found = locate(copy, sameMessageId, selected);
            }
            // A client edits by adding a mail, often under the same Message-ID, and then removing the old one.
            boolean alone = found && List.of(copy.uid()).containsAll(sameMessageId);
            boolean neverArrived = unconfirmed && sameMessageId.isEmpty();
            if (newest && !alone && !neverArrived) {
                drafts.abandon(id, Draft.State.TAKEN_OVER);
                return false;
            }
            if (!found) {
                drafts.forgetCopy(id, copy);
            }
            newest &= neverArrived;
        }
        return isStillOurs(id);
    }

    /** Call it after reading the copies: a draft that another thread has just abandoned has none. */
    private boolean isStillOurs(DraftId id) {
        return !drafts.get(id).is(Draft.State.TAKEN_OVER);
    }

    /** Finds the copy by its UID. If that is unknown or of an old UIDVALIDITY, finds it by its bytes and stores the new UID. */
    private boolean locate(DraftCopy copy, List<Long> sameMessageId, WritableFolder folder)
            throws ImapException, IOException {
        if (copy.uid() > 0 && copy.uidValidity() == folder.uidValidity()) {
            return folder.holds(copy.uid());
        }
        if (sameMessageId.size() != 1) {
            return false;
        }
        try (ScratchFile mail = rawMail.scratchFile()) {
            if (!folder.download(sameMessageId.getFirst(), MAX_BYTES, mail.sink())
                    || !mail.sha256().equals(copy.sha256())) {
                return false;
            }
        }
        copy.foundAt(folder.uidValidity(), sameMessageId.getFirst());
        drafts.storeCopy(copy);
        return true;
    }
}
