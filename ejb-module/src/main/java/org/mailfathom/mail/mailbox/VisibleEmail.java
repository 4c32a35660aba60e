package org.mailfathom.mail.mailbox;

import com.google.common.collect.ListMultimap;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.mailfathom.mail.DraftId;
import org.mailfathom.mail.EmailId;
import org.mailfathom.mail.folders.Folder.Exposure;
import org.mailfathom.mail.imap.MailFlags;
import org.mailfathom.platform.database.Transaction;

/**
 * An email that tools may see: it is in a shown folder, and in no hidden one. Every read goes through here.
 *
 * @param folderPaths of the shown folders that hold it, by their ids
 * @param draftId for the copy of a draft that a tool has saved
 * @param onlyInMirror the server has deleted it
 */
public record VisibleEmail(
        Email email,
        Map<Long, String> folderPaths,
        MailFlags flags,
        @Nullable DraftId draftId,
        boolean onlyInMirror) {

    /** Those of the emails that are visible within these accounts, by their keys. */
    public static Map<Long, VisibleEmail> among(
            Transaction transaction, Collection<Long> keys, Collection<String> accountIds) {
        if (keys.isEmpty()) {
            return Map.of();
        }
        ListMultimap<Long, Placement> places = Placement.of(transaction, keys);
        Map<Long, VisibleEmail> visible = new HashMap<>();
        for (Email email : Email.among(transaction, keys)) {
            if (accountIds.contains(email.accountId())) {
                of(email, places.get(email.key())).ifPresent(shown -> visible.put(email.key(), shown));
            }
        }
        return visible;
    }

    public static Optional<VisibleEmail> find(Transaction transaction, EmailId id, Collection<String> accountIds) {
        List<Long> key = transaction.numbers("select id from email where public_id = ?", id.value());
        return among(transaction, key, accountIds).values().stream().findAny();
    }

    /** The keys of the emails that have changed after a revision, and that tools may no longer see. */
    public static List<Long> withdrawnAfter(Transaction transaction, String accountId, long revision) {
        String inFolder =
                "exists (select 1 from placement p left join folder f on f.id = p.folder_id where p.email_id = email.id and f.exposure = ?)";
        List<Long> suspects = transaction.numbers(
                "select id from email where account_id = ? and revision > ? and (was_hidden or " + inFolder + " or not "
                        + inFolder + ")",
                accountId,
                revision,
                Exposure.HIDDEN.name(),
                Exposure.SHOWN.name());
        Map<Long, EmailPlacements> onceHidden = EmailPlacements.of(
                transaction,
                transaction.numbers(
                        "select id from email where account_id = ? and revision > ? and was_hidden",
                        accountId,
                        revision));
        return suspects.stream()
                .filter(key -> !(onceHidden.get(key) instanceof EmailPlacements email && email.isVisible()))
                .toList();
    }

    private static Optional<VisibleEmail> of(Email email, List<Placement> places) {
        List<Placement> shown = Placement.shownAmong(places, email.wasHidden());
        Map<Long, String> paths = new LinkedHashMap<>();
        shown.forEach(placement -> paths.put(placement.folderId(), placement.path()));
        return shown.stream()
                .map(Placement::flags)
                .reduce(MailFlags::plus)
                .map(flags -> new VisibleEmail(
                        email,
                        paths,
                        flags,
                        shown.stream()
                                .map(Placement::draftId)
                                .filter(Objects::nonNull)
                                .findAny()
                                .orElse(null),
                        shown.stream().allMatch(Placement::isKept)));
    }
}
