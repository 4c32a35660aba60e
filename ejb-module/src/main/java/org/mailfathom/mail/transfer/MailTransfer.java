package org.mailfathom.mail.transfer;

import java.io.Closeable;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.mailfathom.mail.config.MailPaths;
import org.mailfathom.mail.imap.MailFlags;
import org.mailfathom.mail.mailbox.ImportedMailStore;
import org.mailfathom.platform.config.Home;
import org.mailfathom.platform.core.LockFile;
import org.mailfathom.platform.core.Refusal;

/** Imports and exports mail, one batch at a time. The bytes pass through the account's spool file. */
public interface MailTransfer {
    /** One mail in the spool. */
    record SpooledMail(long offset, long length, List<String> folders, MailFlags flags, Instant receivedAt) {}

    /**
     * The mails are in the spool's order. After the {@code last} batch, the account counts as complete again.
     *
     */
    record ImportBatch(String account, List<SpooledMail> mails, ImportedMailStore.FolderHints hints, boolean last) {}

    /** {@code after} is 0 for the first batch, and then the value from the previous {@link ExportBatch}. */
    record ExportRequest(String account, @Nullable String folder, long after) {}

    /**
     * Describes the mails that the spool now holds as an mbox.
     *
     * @param total the number of mails in the whole export; only the first batch has it
     * @param lost the ids of the mails whose stored copy is missing or damaged
     * @param after null at the end of the export
     */
    record ExportBatch(
            long total,
            int written,
            int headersOnly,
            List<String> lost,
            @Nullable Long after) {}

    /** Refuses the id of a removed account whose mail is still stored, which a new account of that name would show. */
    void requireUnused(String accountId) throws IOException;

    ImportedMailStore.Count importBatch(ImportBatch batch) throws IOException;

    ExportBatch exportBatch(ExportRequest request) throws IOException;

    /** Locks the account's spool for one import or export. Closing the result deletes the spool. */
    static Closeable claimSpool(Home home, String accountId) throws IOException {
        Closeable lock = LockFile.take(new MailPaths(home).spoolLock(accountId))
                .orElseThrow(() ->
                        Refusal.of(Refusal.Code.CONFLICT, "Another import or export of that account is running."));
        return () -> {
            try (lock) {
                new MailPaths(home).deleteSpools(accountId);
            }
        };
    }
}
