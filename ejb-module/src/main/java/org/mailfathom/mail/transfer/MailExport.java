package org.mailfathom.mail.transfer;

import com.google.common.io.ByteSource;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import org.mailfathom.mail.config.MailPaths;
import org.mailfathom.platform.config.Home;
import org.mailfathom.platform.database.HomeEncryption;

/** Writes an account's mail, or one folder's, as one mbox. Each email is in it once, however many folders hold it. */
public record MailExport(
        MailTransfer transfer,
        Home home,
        String accountId,
        @Nullable String folder) {
    /**
     * What was written.
     *
     * @param headersOnly how many of the written mails have only headers, because they were too large to mirror
     * @param lost the ids of the mails whose stored copy is missing or damaged
     */
    public record Report(String account, long written, long headersOnly, List<String> lost) {}

    /** {@code progress} is told how many mails are written, and of about how many. The caller has claimed the spool. */
    public Report writeTo(OutputStream out, BiConsumer<Long, Long> progress) throws IOException {
        ByteSource spool = HomeEncryption.forClient(home).source(new MailPaths(home).spool(accountId));
        long total = 0;
        long written = 0;
        long headersOnly = 0;
        List<String> lost = new ArrayList<>();
        for (Long after = 0L; after != null; ) {
            MailTransfer.ExportBatch batch =
                    transfer.exportBatch(new MailTransfer.ExportRequest(accountId, folder, after));
            spool.copyTo(out);
            total += batch.total();
            written += batch.written();
            headersOnly += batch.headersOnly();
            lost.addAll(batch.lost());
            after = batch.after();
            progress.accept(written, total);
        }
        return new Report(accountId, written, headersOnly, lost);
    }
}
