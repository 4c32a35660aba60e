package org.mailfathom.mail.mailbox;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.SetMultimap;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.mailfathom.mail.accounts.SyncProblem;
import org.mailfathom.mail.config.AccountSettings;
import org.mailfathom.mail.folders.Folder;
import org.mailfathom.mail.folders.FolderExposureRules;
import org.mailfathom.mail.folders.FolderTree;
import org.mailfathom.mail.imap.FolderRole;
import org.mailfathom.mail.imap.MailFlags;
import org.mailfathom.mail.imap.RemoteFolder;
import org.mailfathom.platform.core.Refusal;
import org.mailfathom.platform.database.Database;
import org.mailfathom.platform.database.Transaction;

/** Stores imported mail in a local account's folders. It uses SQL, since {@code mfctl} runs it on a stopped home. */
public record ImportedMailStore(Database database, EmailStore emails, AccountSettings account) {
    public static final int MAX_FOLDERS = 10_000;

    /** No server uses this UIDVALIDITY. The UID is the email's key, so that a folder holds each email once. */
    static final long UID_VALIDITY = 0;

    private static final List<SyncProblem> UNFINISHED = List.of(new SyncProblem(
            SyncProblem.Kind.IMPORT_UNFINISHED,
            "An import is under way, or was broken off. The same mfctl import goes on with it."));

    /** One mail, and the folders or labels that its file gives it. */
    public record Arrival(DownloadedMail download, List<String> paths, MailFlags flags) {}

    /**
     * What a Takeout says of its folders beyond their paths.
     *
     * @param withoutRole the owner's own labels whose names would give them a role
     * @param translations the Takeout's own labels for folders such as {@code Sent}
     */
    public record FolderHints(Set<String> withoutRole, Map<String, String> translations) {}

    /** The counts of one batch; its other mails were stored already. {@code warnings} come with the last batch. */
    public record Count(int added, int excluded, List<String> warnings) {}

    private record NewPlacement(long folderId, long emailKey, MailFlags flags) {}

    public void begin() {
        database.run(transaction -> transaction.update(
                "update account set imported = true, problems = ? where id = ?",
                SyncProblem.stored(UNFINISHED),
                account.id()));
    }

    /** Ends the import, and returns what is wrong with the account's folder rules. */
    public List<String> end() {
        List<SyncProblem> problems = database.call(transaction -> {
            List<SyncProblem> found = problemsOf(
                    account,
                    FolderTree.of(transaction.list(
                            "select path from folder where account_id = ?",
                            row -> folderAt(account.id(), row.getString(1)),
                            account.id())));
            transaction.update("update account set problems = ? where id = ?", SyncProblem.stored(found), account.id());
            return found;
        });
        database.run(Transaction::flushToDisk);
        return problems.stream().map(SyncProblem::detail).toList();
    }

    /**
     * Reports the hidden names that match no folder, since the intended folder is then shown. An excluded name may
     * match none because its folder was never imported.
     */
    public static List<SyncProblem> problemsOf(AccountSettings account, FolderTree tree) {
        var rules = new FolderExposureRules(account, tree);
        return rules.namesCoveringNothing().stream()
                .filter(name -> !tree.all().isEmpty() && account.hiddenFolders().contains(name))
                .map(rules::problemWith)
                .toList();
    }

    /** An email and all its folders commit together, so a hidden one hides it from the start. */
    public Count store(List<Arrival> arrivals, FolderHints hints, Instant now) throws IOException {
        Map<String, Boolean> hasRole = new HashMap<>();
        Map<String, Long> ids = new HashMap<>();
        database.run(transaction -> transaction.forEach(
                "select path, id, folder_role is not null from folder where account_id = ? and selectable",
                row -> {
                    ids.put(row.getString(1), row.getLong(2));
                    hasRole.put(row.getString(1), row.getBoolean(3));
                },
                account.id()));
        // An earlier import may have made the folder under its translated name.
        UnaryOperator<String> storedPath = path -> !ids.containsKey(path)
                        && hints.translations().get(path) instanceof String translated
                        && hasRole.getOrDefault(translated, false)
                ? translated
                : path;
        Map<String, Folder> folders = Maps.toMap(
                Iterables.concat(
                        ids.keySet(),
                        arrivals.stream()
                                .flatMap(arrival -> arrival.paths().stream())
                                .map(storedPath)
                                .toList()),
                path -> hasRole.getOrDefault(path, !hints.withoutRole().contains(path))
                        ? folderAt(account.id(), path)
                        : new Folder(account.id(), new RemoteFolder(path, path, null, true)));
        if (folders.size() > MAX_FOLDERS) {
            throw Refusal.of(
                    Refusal.Code.LIMIT_EXCEEDED,
                    "An account can have " + MAX_FOLDERS + " folders. Import the rest into another.");
        }
        var rules = new FolderExposureRules(account, FolderTree.of(List.copyOf(folders.values())));
        Map<List<String>, List<Folder>> placesByPaths = new HashMap<>();
        Map<Integer, List<Folder>> places = new HashMap<>();
        Map<Integer, DownloadedMail> downloads = new LinkedHashMap<>();
        for (int at = 0; at < arrivals.size(); at++) {
            List<Folder> kept = placesByPaths.computeIfAbsent(
                    arrivals.get(at).paths(),
                    paths -> placesOf(
                            Lists.transform(paths, path -> requireNonNull(folders.get(storedPath.apply(path)))),
                            rules));
            if (!kept.isEmpty()) {
                places.put(at, kept);
                downloads.put(at, arrivals.get(at).download());
            }
        }
        int added = emails.prepare(account.id(), downloads).commit((transaction, keys) -> {
            SetMultimap<Long, Long> folderIds = foldersOf(transaction, keys.values());
            List<NewPlacement> placed = new ArrayList<>();
            keys.forEach((at, key) -> {
                for (Folder folder : requireNonNull(places.get(at))) {
                    long id = ids.computeIfAbsent(
                            folder.path(), unused -> create(transaction, folder, rules.exposureOf(folder)));
                    if (folderIds.put(key, id)) {
                        placed.add(new NewPlacement(id, key, arrivals.get(at).flags()));
                    }
                }
            });
            place(transaction, placed);
            transaction.batch(
                    "update folder set message_count = message_count + ?, synchronized_at = ? where id = ?",
                    HashMultiset.create(Lists.transform(placed, NewPlacement::folderId))
                            .entrySet(),
                    folder -> Transaction.values(folder.getCount(), now.toEpochMilli(), folder.getElement()));
            return Lists.transform(placed, NewPlacement::emailKey);
        });
        return new Count(added, arrivals.size() - downloads.size(), List.of());
    }

    /** The folders of several accounts may be imported at once, each with a trash of its own. */
    public static Folder folderAt(String accountId, String path) {
        FolderRole role = path.equals("INBOX")
                ? FolderRole.INBOX
                : FolderRole.ofPath(path.replaceFirst("(?i).*/(?=(trash|junk|sent|drafts)$)", ""))
                        .orElse(null);
        return new Folder(accountId, new RemoteFolder(path, path, role, true));
    }

    /**
     * Mail in junk or trash keeps its labels in a Google Takeout, but Gmail shows it under none. The labels still
     * restrict it.
     */
    private static List<Folder> placesOf(List<Folder> labels, FolderExposureRules rules) {
        boolean discarded = labels.stream().anyMatch(rules.tree()::isJunkOrTrash);
        boolean excluded = labels.stream().anyMatch(folder -> rules.exposureOf(folder) == Folder.Exposure.EXCLUDED);
        return labels.stream()
                .filter(folder -> switch (rules.exposureOf(folder)) {
                    case HIDDEN -> true;
                    case EXCLUDED -> false;
                    case SHOWN -> !discarded || (!excluded && rules.tree().isJunkOrTrash(folder));
                })
                .toList();
    }

    private long create(Transaction transaction, Folder folder, Folder.Exposure exposure) {
        long id = transaction.numbers("select nextval('folder_ids')").getFirst();
        transaction.update(
                """
                insert into folder (id, account_id, remote_name, path, folder_role, selectable, exposure, followed_names,
                    uid_validity, uid_next, highest_mod_seq, message_count, listing, outstanding)
                values (?, ?, ?, ?, ?, true, ?, '', ?, 0, 0, 0, 'WHOLE', false)""",
                id,
                account.id(),
                folder.path(),
                folder.path(),
                folder.role() instanceof FolderRole role ? role.name() : null,
                exposure.name(),
                UID_VALIDITY);
        return id;
    }

    /** The ids of the folders that hold these emails, by the emails' keys. */
    private static SetMultimap<Long, Long> foldersOf(Transaction transaction, Collection<Long> emailKeys) {
        SetMultimap<Long, Long> folderIds = HashMultimap.create();
        transaction.forEachAmong(
                "select email_id, folder_id from placement where email_id = any(?)",
                row -> folderIds.put(row.getLong(1), row.getLong(2)),
                emailKeys);
        return folderIds;
    }

    private static void place(Transaction transaction, List<NewPlacement> placements) {
        transaction.batch(
                """
                insert into placement (folder_id, uid_validity, uid, account_id, email_id, seen, flagged, keywords, received_at, size_bytes)
                select ?, ?, id, account_id, id, ?, ?, ?, received_at, size_bytes from email where id = ?""",
                placements,
                placement -> Transaction.values(
                        placement.folderId(),
                        UID_VALIDITY,
                        placement.flags().seen(),
                        placement.flags().flagged(),
                        placement.flags().joinedKeywords(),
                        placement.emailKey()));
    }
}
