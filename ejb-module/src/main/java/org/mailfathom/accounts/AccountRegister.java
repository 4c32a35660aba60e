package org.mailfathom.accounts;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.mailfathom.config.AccountSettings;
import org.mailfathom.config.Roster;
import org.mailfathom.config.Settings;
import org.mailfathom.database.Transaction;
import org.mailfathom.kernel.Product;

/** Gives each configured member and account its row. One that leaves the configuration keeps its row and its mail. */
public final class AccountRegister {
    private AccountRegister() {}

    /** By SQL alone, since {@code mfctl} does it too. It writes only what has changed. */
    public static void update(Transaction transaction, Roster roster) {
        transaction.excludeOtherNodes("roster");
        Set<String> members = Set.copyOf(transaction.list("select name from member", row -> row.getString(1)));
        transaction.batch(
                "insert into member (name) values (?)",
                roster.members().stream()
                        .filter(member -> !members.contains(member.name()))
                        .toList(),
                member -> Transaction.values(member.name()));
        Map<String, List<Object>> known = new HashMap<>();
        transaction.forEach(
                "select id, member_name, local_only from account where not erased",
                row -> known.put(row.getString(1), List.of(row.getString(2), row.getBoolean(3))));
        for (AccountSettings account : roster.accounts()) {
            if (!List.<Object>of(account.member(), account.isLocal()).equals(known.get(account.id()))
                    && transaction.update(
                                    "update account set member_name = ?, local_only = ?, erased = false where id = ?",
                                    account.member(),
                                    account.isLocal(),
                                    account.id())
                            == 0) {
                transaction.update(
                        "insert into account (id, member_name, local_only, parser, revision) values (?, ?, ?, ?, 0)",
                        account.id(),
                        account.member(),
                        account.isLocal(),
                        Product.PARSER);
            }
        }
    }

    /** Those that have left the configuration, and of which something is stored. */
    public static List<String> removed(Transaction transaction, Settings settings) {
        return transaction.list(
                "select id from account where not erased and not (id = any(?)) order by id",
                row -> row.getString(1),
                settings.accountIds());
    }
}
