package org.mailfathom.mail.cli.transfer;

import java.sql.SQLException;
import java.time.Clock;
import org.mailfathom.mail.mailbox.EmailStore;
import org.mailfathom.mail.mailbox.FreshEmails;
import org.mailfathom.mail.mailbox.RawMailStore;
import org.mailfathom.mail.transfer.DatabaseMailImportExport;
import org.mailfathom.mail.transfer.MailTransfer;
import org.mailfathom.mail.transfer.RemoteMailTransfer;
import org.mailfathom.platform.cli.backup.HomeDatabaseAccess;
import org.mailfathom.platform.config.Settings;
import org.mailfathom.platform.core.ParallelMapper;
import org.mailfathom.platform.database.Database;

/** Chooses how an import or export reaches the stored mail: through the running server, or directly. */
final class MailTransferFactory {
    private MailTransferFactory() {}

    static MailTransfer open(HomeDatabaseAccess access, Settings settings) throws SQLException {
        if (access.isServed()) {
            return new RemoteMailTransfer(settings.home());
        }
        Database database = access.database(settings);
        var rawStore = new RawMailStore(settings, database, access.blobs(settings));
        var emails = new EmailStore(
                database,
                rawStore,
                new ParallelMapper(Thread.ofPlatform().daemon().factory()),
                new FreshEmails());
        return new DatabaseMailImportExport(settings, database, rawStore, emails, Clock.systemUTC());
    }
}
