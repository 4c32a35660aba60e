package org.mailfathom.mail.cli.transfer;

import java.sql.SQLException;
import java.time.Clock;
import org.mailfathom.mail.mailbox.RawMailStore;
import org.mailfathom.mail.transfer.DatabaseMailImportExport;
import org.mailfathom.mail.transfer.MailTransfer;
import org.mailfathom.mail.transfer.RemoteMailTransfer;
import org.mailfathom.platform.cli.backup.HomeDatabaseAccess;
import org.mailfathom.platform.config.Settings;
import org.mailfathom.platform.database.Database;

/** Chooses how an import or export reaches the stored mail: through the running server, or directly. */
final class MailTransferFactory {
    private MailTransferFactory() {}

    static MailTransfer open(HomeDatabaseAccess access, Settings settings) throws SQLException {
        if (access.isServed()) {
            return new RemoteMailTransfer(settings.home());
        }
        Database database = access.database(settings);
        return new DatabaseMailImportExport(
                settings, database, new RawMailStore(settings, database, access.blobs(settings)), Clock.systemUTC());
    }
}
