package org.mailfathom.mail.accounts;

import com.google.auto.service.AutoService;
import java.util.List;
import org.mailfathom.mail.config.MailSettings;
import org.mailfathom.platform.erasure.OwnedTable;
import org.mailfathom.platform.erasure.OwnedTables;

/** Declares the tables of accounts and their mirrors for erasure. */
@AutoService(OwnedTables.class)
public final class AccountErasureTables implements OwnedTables {
    @Override
    public List<OwnedTable> tables() {
        return List.of(
                OwnedTable.ofMember("account").followingDefaultOwner().keepingRows("not erased"),
                ofAccount("placement"),
                ofAccount("folder").blockingReuse(),
                ofAccount("download"),
                ofAccount("thread_digests"),
                ofAccount("refresh_token").blockingReuse(),
                ofAccount("restricted_fingerprint"));
    }

    /** A table with an {@code account_id} column. */
    public static OwnedTable ofAccount(String table) {
        return OwnedTable.ofResource(MailSettings.ACCOUNTS, table, "account_id");
    }
}
