package org.mailfathom.drafts;

import static java.util.Objects.requireNonNull;

import jakarta.inject.Inject;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.mailfathom.composing.Letter;
import org.mailfathom.composing.LetterWriter;
import org.mailfathom.database.Database;
import org.mailfathom.imap.FolderRole;
import org.mailfathom.imap.ImapConnection;
import org.mailfathom.imap.ImapFault;
import org.mailfathom.imap.WritableFolder;
import org.mailfathom.kernel.Component;
import org.mailfathom.kernel.DraftId;
import org.mailfathom.mailbox.Folder;
import org.mailfathom.mailbox.FolderTree;
import org.mailfathom.mailbox.Location;
import org.mailfathom.mime.Traits;
import org.mailfathom.review.ActionKind;
import org.mailfathom.review.ActionState;
import org.mailfathom.review.Attempt;
import org.mailfathom.review.Conclusion;
import org.mailfathom.review.Counts;
import org.mailfathom.review.Lane;
import org.mailfathom.review.Manner;
import org.mailfathom.review.Mutation;
import org.mailfathom.review.Outcome;
import org.mailfathom.review.Setback;
import org.mailfathom.sync.Workers;
import org.mailfathom.sync.WriteLines;

/** Brings the Drafts folder in line with a draft: the new revision goes in before an old one is taken out. It can start from any point. */
@Component
public final class DraftFiling implements ActionKind<DraftFiling.Which> {
    static final Setback LEFT_BEHIND = new Setback(
            "copy_left_behind",
            "An old copy could not be taken out of the Drafts folder. The owner's mail client can remove it.");

    private static final Setback NO_FOLDER = new Setback(
            "no_drafts_folder",
            "The account has no Drafts folder that tools may use. The draft is kept here, and can be sent.");

    public record Which(DraftId draft) {}

    private final Database database;
    private final WriteLines lines;
    private final DraftCheck check;
    private final Workers mirrors;
    private final LetterWriter writer;
    private final Clock clock;

    @Inject
    public DraftFiling(
            Database database, WriteLines lines, DraftCheck check, Workers mirrors, LetterWriter writer, Clock clock) {
        this.database = database;
        this.lines = lines;
        this.check = check;
        this.mirrors = mirrors;
        this.writer = writer;
        this.clock = clock;
    }

    @Override
    public Traits<Which> traits() {
        return new Traits<>(
                "file_draft", "File a draft", Which.class, Lane.IMAP, Manner.REPEATABLE, Duration.ofDays(30));
    }

    @Override
    public Conclusion run(Attempt<Which> attempt) throws IOException {
        DraftId id = attempt.frozen().draft();
        Draft draft = database.call(transaction -> Draft.find(transaction, id)).orElseThrow();
        Optional<Folder> folder = database.call(transaction -> FolderTree.of(transaction, List.of(draft.accountId())))
                .withRole(FolderRole.DRAFTS)
                .filter(Folder::isShown);
        if (draft.content() == null && check.copiesOf(id).isEmpty()) {
            return Outcome.completed(Counts.NONE);
        }
        if (draft.content() != null && folder.isEmpty()) {
            return Outcome.retry(NO_FOLDER);
        }
        List<Mutation> mutations = new ArrayList<>();
        Outcome outcome;
        try {
            outcome = lines.use(draft.accountId(), connection -> {
                if (!check.isUntouched(id, connection)) {
                    return Outcome.ended(ActionState.STALE, Draft.TAKEN_OVER);
                }
                if (draft.content() != null
                        && check.copiesOf(id).stream().noneMatch(copy -> copy.revision() == draft.revision())) {
                    mutations.add(append(draft, folder.orElseThrow(), connection));
                }
                return removeOutdated(draft, connection, mutations)
                        ? Outcome.completed(Counts.ONE_COMPLETED)
                        : Outcome.ended(ActionState.COMPLETED, LEFT_BEHIND).with(Counts.ONE_COMPLETED, null);
            });
        } catch (ImapFault fault) {
            outcome = Outcome.retry(Setback.of(fault));
        }
        if (!mutations.isEmpty()) {
            mirrors.look(
                    draft.accountId(),
                    mutations.stream()
                            .map(mutation -> mutation.location().folder().id())
                            .toList());
        }
        return outcome.and(transaction -> Mutation.record(transaction, attempt.action(), mutations, clock.instant()));
    }

    private Mutation append(Draft draft, Folder drafts, ImapConnection connection) throws ImapFault, IOException {
        Letter letter = requireNonNull(draft.content()).composed().letter();
        var stamp = new LetterWriter.Stamp(letter.newMessageId(), draft.savedAt(), true);
        WritableFolder folder = connection.select(drafts.remoteName());
        try (LetterWriter.Spooled mail = writer.spool(letter, stamp)) {
            var announced = new DraftCopy(
                    draft.id(),
                    draft.revision(),
                    drafts.id(),
                    folder.uidValidity(),
                    0,
                    stamp.messageId(),
                    mail.sha256());
            database.run(announced::store);
            long uid = folder.append(mail.file(), List.of(WritableFolder.DRAFT, WritableFolder.SEEN), stamp.messageId())
                    .orElse(0);
            database.run(announced.at(folder.uidValidity(), uid)::store);
            return Mutation.of("file-draft", new Location(drafts, folder.uidValidity(), uid));
        }
    }

    /** Says whether all are gone. */
    private boolean removeOutdated(Draft draft, ImapConnection connection, List<Mutation> mutations) throws ImapFault {
        boolean all = true;
        for (DraftCopy copy : check.copiesOf(draft.id())) {
            if (draft.content() == null || copy.revision() < draft.revision()) {
                Folder folder = check.folderOf(copy).filter(Folder::isShown).orElse(null);
                boolean gone = folder != null && remove(copy, connection.select(folder.remoteName()));
                if (folder != null) {
                    mutations.add(new Mutation(
                            "remove-draft",
                            null,
                            new Location(folder, copy.uidValidity(), copy.uid()),
                            null,
                            null,
                            gone ? null : LEFT_BEHIND.code()));
                }
                database.run(copy::forget);
                all &= gone;
            }
        }
        return all;
    }

    private static boolean remove(DraftCopy copy, WritableFolder folder) throws ImapFault {
        try {
            return folder.uidValidity() == copy.uidValidity()
                    && folder.remove(List.of(copy.uid())).isEmpty();
        } catch (ImapFault fault) {
            fault.rethrowUnlessRefusal();
            return false;
        }
    }
}
