package org.mailfathom.mail.search;

import jakarta.ejb.Stateless;
import jakarta.ejb.TransactionAttribute;
import jakarta.ejb.TransactionAttributeType;
import jakarta.inject.Inject;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.mailfathom.mail.MailPermissions;
import org.mailfathom.mail.accounts.AccountSnapshot;
import org.mailfathom.mail.accounts.SyncProblem;
import org.mailfathom.mail.config.AccountSettings;
import org.mailfathom.mail.config.MailScope;
import org.mailfathom.mail.config.MailSettings;
import org.mailfathom.mail.imap.FolderRole;
import org.mailfathom.platform.access.Requires;
import org.mailfathom.platform.config.Settings;
import org.mailfathom.platform.core.Refusal;
import org.mailfathom.platform.core.ResultBudget;
import org.mailfathom.platform.core.Texts;
import org.mailfathom.platform.database.Database;
import org.mailfathom.platform.database.DiskSpace;
import org.mailfathom.platform.database.ServerKey;
import org.mailfathom.platform.search.index.IndexFields;

/** Tells a caller its accounts and their folders. The numbers are those that a count of each folder gives. It takes no transaction, since it waits for the index. */
@Stateless
@TransactionAttribute(TransactionAttributeType.NOT_SUPPORTED)
public class AccountListingService {

    /** {@code onlyInMirror} is present if the mail server has deleted the folder, and it still holds kept mail. */
    public record FolderEntry(
            String path,
            @Nullable FolderRole role,
            int total,
            int unread,
            @Nullable Boolean onlyInMirror) {}

    public record Entry(
            String accountId,
            String address,
            @Nullable String displayName,
            boolean canSend,
            List<FolderEntry> folders,
            MirrorFreshness freshness,
            @Nullable String problem) {}

    public record Accounts(
            List<Entry> accounts,
            @Nullable String nextCursor,
            @Nullable String notice) {}

    /** An account with more folders than a result holds goes on in the next. */
    record Cursor(int account, int folder) {}

    private static final String PURPOSE = "accounts";

    @Inject
    Settings settings;

    @Inject
    Database database;

    @Inject
    MailIndexer indexer;

    @Inject
    MailSearchScopes scopes;

    @Inject
    ServerKey serverKey;

    @Requires(MailPermissions.MAIL_READ)
    public Accounts list(@Nullable String cursor) {
        Cursor start = cursor == null
                ? new Cursor(0, 0)
                : serverKey.cipher().open(PURPOSE, cursor, Cursor.class).orElseThrow(Refusal::invalidCursor);
        MailSettings mail = MailSettings.of(settings);
        MailSearchScope scope = database.call(
                transaction -> scopes.of(transaction, MailScope.ofCaller().stillIn(mail), EmailFilters.NONE));
        if (scope.accounts().isEmpty()) {
            return new Accounts(
                    List.of(),
                    null,
                    "This credential reaches no account. The operator adds one with: mfctl account add");
        }

        EmailTally<Long> tally = indexer.index().read(reader -> {
            var byFolder = new EmailTally<Long>();
            byFolder.add(
                    reader,
                    scope.within(scope.folders()),
                    IndexFields.STATE,
                    match -> EmailDocumentState.read(match).folderIds());
            return byFolder;
        });
        ResultBudget budget = ResultBudget.ofOneResult();
        List<Entry> entries = new ArrayList<>();
        for (int number = start.account(); number < scope.accounts().size(); number++) {
            AccountSnapshot account = scope.accounts().get(number);
            MailSearchScope own = scope.of(account);
            int skipped = number == start.account() ? start.folder() : 0;
            List<FolderEntry> folders = own.folders().stream()
                    .skip(skipped)
                    .map(folder -> new FolderEntry(
                            Texts.abbreviated(folder.path(), 2_000),
                            folder.role(),
                            tally.count(folder.id()),
                            tally.unread(folder.id()),
                            folder.isDeletedOnServer() ? true : null))
                    .toList();
            MirrorFreshness freshness = own.freshness();
            boolean started =
                    budget.trySpend(entry(mail, account, List.of(new FolderEntry("", null, 0, 0, null)), freshness));
            List<FolderEntry> shown = started ? budget.take(folders) : List.of();
            if (started) {
                entries.add(entry(mail, account, shown, freshness));
            }
            if (!started || shown.size() < folders.size()) {
                return new Accounts(
                        entries, serverKey.cipher().seal(PURPOSE, new Cursor(number, skipped + shown.size())), null);
            }
        }
        return new Accounts(entries, null, null);
    }

    private Entry entry(
            MailSettings mail, AccountSnapshot account, List<FolderEntry> folders, MirrorFreshness freshness) {
        AccountSettings configured = mail.account(account.id());
        return new Entry(
                account.id(),
                configured.address(),
                configured.displayName(),
                configured.smtp() != null,
                folders,
                freshness,
                SyncProblem.forTools(SyncProblem.withThoseOf(DiskSpace.of(settings.home()), account.problems())));
    }
}
