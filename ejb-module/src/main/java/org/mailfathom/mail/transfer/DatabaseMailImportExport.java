package org.mailfathom.mail.transfer;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.EnumMultiset;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Maps;
import com.google.common.collect.Multiset;
import com.google.common.io.ByteSource;
import com.google.common.io.ByteStreams;
import com.google.common.io.CountingOutputStream;
import jakarta.inject.Inject;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.mailfathom.mail.accounts.AccountNameRegistry;
import org.mailfathom.mail.config.AccountSettings;
import org.mailfathom.mail.config.MailPaths;
import org.mailfathom.mail.config.MailSettings;
import org.mailfathom.mail.folders.FolderTree;
import org.mailfathom.mail.imap.MailFlags;
import org.mailfathom.mail.mailbox.DownloadedMail;
import org.mailfathom.mail.mailbox.EmailBatch;
import org.mailfathom.mail.mailbox.EmailKeyPager;
import org.mailfathom.mail.mailbox.EmailPlacements;
import org.mailfathom.mail.mailbox.EmailStore;
import org.mailfathom.mail.mailbox.ImportedMailStore;
import org.mailfathom.mail.mailbox.RawMail;
import org.mailfathom.mail.mailbox.RawMailStore;
import org.mailfathom.platform.config.Settings;
import org.mailfathom.platform.core.Component;
import org.mailfathom.platform.core.Refusal;
import org.mailfathom.platform.core.SpellingHints;
import org.mailfathom.platform.database.Database;
import org.mailfathom.platform.database.HomeEncryption;

/**
 * Imports into the database and exports from it. It uses SQL, because it also runs in {@code mfctl} when no server
 * does.
 */
@Component
public final class DatabaseMailImportExport implements MailTransfer {
    private static final int MAX_EXPORT_BATCH_SIZE = 250;
    private static final long MAX_EXPORT_BATCH_BYTES = 16 << 20;

    private final Settings settings;
    private final Database database;
    private final RawMailStore rawMailStore;
    private final EmailStore emails;
    private final Clock clock;

    @Inject
    public DatabaseMailImportExport(
            Settings settings, Database database, RawMailStore rawMailStore, EmailStore emails, Clock clock) {
        this.emails = emails;
        this.settings = settings;
        this.database = database;
        this.rawMailStore = rawMailStore;
        this.clock = clock;
    }

    @Override
    public void requireUnused(String accountId) {
        if (database.call(transaction -> new AccountNameRegistry().removed(transaction, settings.live())).stream()
                .anyMatch(accountId::equalsIgnoreCase)) {
            throw Refusal.of(
                    Refusal.Code.CONFLICT,
                    "An account of that name has been removed, and its mail is still stored. Write it into the configuration again, erase it, or give --account another name.");
        }
    }

    @Override
    public ImportedMailStore.Count importBatch(ImportBatch batch) throws IOException {
        AccountSettings account = MailSettings.of(settings)
                .findAccount(batch.account())
                .filter(AccountSettings::isLocal)
                .orElseThrow(
                        () -> Refusal.notFound(
                                "The server knows no local account of that name. If it has refused the configuration, mfctl doctor says why."));
        ByteSource spool = HomeEncryption.of(settings).source(new MailPaths(settings.home()).spool(account.id()));
        var imported = new ImportedMailStore(database, emails, account);
        imported.begin();
        List<ImportedMailStore.Arrival> arrivals = new ArrayList<>();
        try (InputStream in = spool.openStream()) {
            long position = 0;
            for (SpooledMail mail : batch.mails()) {
                ByteSource bytes = spool.slice(mail.offset(), mail.length());
                if (mail.length() <= EmailBatch.MAX_BYTES) {
                    in.skipNBytes(mail.offset() - position);
                    var whole = new byte[(int) mail.length()];
                    ByteStreams.readFully(in, whole);
                    bytes = ByteSource.wrap(whole);
                    position = mail.offset() + mail.length();
                }
                arrivals.add(new ImportedMailStore.Arrival(
                        DownloadedMail.whole(bytes, mail.receivedAt(), null), mail.folders(), mail.flags()));
            }
        }
        ImportedMailStore.Count count = imported.store(arrivals, batch.hints(), clock.instant());
        return batch.last() ? new ImportedMailStore.Count(count.added(), count.excluded(), imported.end()) : count;
    }

    /**
     * Includes hidden and excluded folders, and works for a removed account, since the mail's owner is asking. Deleted
     * mail is left out, unless {@code keepDeleted} has kept it.
     */
    @Override
    public ExportBatch exportBatch(ExportRequest request) throws IOException {
        Map<Long, String> paths = foldersOf(request.account());
        Long folderId = request.folder() instanceof String name ? idOf(name, request.account(), paths) : null;
        long total = request.after() > 0
                ? 0
                : database.call(transaction -> new EmailKeyPager(transaction, request.account(), folderId).totals())
                        .count();
        List<Long> keys = database.call(transaction -> new EmailKeyPager(transaction, request.account(), folderId)
                .keys(request.after(), Long.MAX_VALUE, MAX_EXPORT_BATCH_SIZE));
        ListMultimap<Long, String> folders = ArrayListMultimap.create();
        Map<Long, MailFlags> flags = new HashMap<>();
        database.call(transaction -> EmailPlacements.of(transaction, keys))
                .forEach((key, email) -> email.places().forEach(place -> {
                    folders.put(key, place.path());
                    flags.merge(key, place.flags(), MailFlags::plus);
                }));
        Path spool = new MailPaths(settings.home()).spool(request.account());
        Files.createDirectories(spool.getParent());
        Multiset<RawMail.Condition> written = EnumMultiset.create(RawMail.Condition.class);
        List<String> lost = new ArrayList<>();
        Long after = keys.isEmpty() ? null : keys.getLast();
        try (var out =
                new CountingOutputStream(HomeEncryption.of(settings).sink(spool).openBufferedStream())) {
            for (RawMail mail : rawMailStore.load(flags.keySet())) {
                RawMail.Condition condition = mail.examine();
                if (condition.isAsStored()) {
                    MboxWriter.write(mail, folders.get(mail.key()), requireNonNull(flags.get(mail.key())), out);
                    written.add(condition);
                } else {
                    lost.add(mail.id().value());
                }
                if (out.getCount() > MAX_EXPORT_BATCH_BYTES) {
                    after = mail.key();
                    break;
                }
            }
        }
        return new ExportBatch(total, written.size(), written.count(RawMail.Condition.HEADERS_ONLY), lost, after);
    }

    private Map<Long, String> foldersOf(String accountId) {
        return database.call(transaction -> {
            List<String> accounts =
                    transaction.list("select id from account where not erased", row -> row.getString(1));
            if (!accounts.contains(accountId)) {
                throw Refusal.invalidArgument("No such account. " + SpellingHints.hint(accountId, accounts));
            }
            Map<Long, String> paths = new HashMap<>();
            transaction.forEach(
                    "select id, path from folder where account_id = ?",
                    row -> paths.put(row.getLong(1), row.getString(2)),
                    accountId);
            return paths;
        });
    }

    private static long idOf(String name, String accountId, Map<Long, String> paths) {
        String path = FolderTree.of(paths.values().stream()
                        .map(one -> ImportedMailStore.folderAt(accountId, one))
                        .toList())
                .named(name)
                .path();
        return Collections.max(Maps.filterValues(paths, path::equals).keySet());
    }
}
