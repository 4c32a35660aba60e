package org.mailfathom.mail.config;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.mailfathom.platform.config.Home;

/** Names mail's own files in a home. */
public record MailPaths(Home home) {
    /** Holds a directory for each account, with the mail that is too large for a row. */
    public Path largeMail() {
        return home.directory().resolve("mail");
    }

    /** Holds one batch of an import or export. It lies among the account's files, so that an erasure deletes it too. */
    public Path spool(String accountId) {
        return largeMail().resolve(accountId).resolve(".spool");
    }

    /** Holds the batch of an import that is being read, while the one in the spool is stored. */
    public Path nextSpool(String accountId) {
        return spool(accountId).resolveSibling(".spool-next");
    }

    public void deleteSpools(String accountId) throws IOException {
        Files.deleteIfExists(spool(accountId));
        Files.deleteIfExists(nextSpool(accountId));
    }

    public Path spoolLock(String accountId) {
        return home.run().resolve("spool-" + accountId + ".lock");
    }
}
