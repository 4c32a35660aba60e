package org.mailfathom.outbox;

import static java.util.Objects.requireNonNullElse;

import jakarta.inject.Inject;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.mailfathom.composing.Letter;
import org.mailfathom.composing.LetterWriter;
import org.mailfathom.database.Database;
import org.mailfathom.imap.FolderRole;
import org.mailfathom.imap.ImapConnection;
import org.mailfathom.imap.ImapFault;
import org.mailfathom.imap.RemoteFolder;
import org.mailfathom.imap.WritableFolder;
import org.mailfathom.kernel.Component;
import org.mailfathom.mailbox.Folder;
import org.mailfathom.mailbox.FolderTree;
import org.mailfathom.mailbox.Location;
import org.mailfathom.mime.Traits;
import org.mailfathom.review.ActionKind;
import org.mailfathom.review.Attempt;
import org.mailfathom.review.Conclusion;
import org.mailfathom.review.Counts;
import org.mailfathom.review.Gravity;
import org.mailfathom.review.Lane;
import org.mailfathom.review.Manner;
import org.mailfathom.review.Mutation;
import org.mailfathom.review.Outcome;
import org.mailfathom.review.Proposal;
import org.mailfathom.review.Setback;
import org.mailfathom.sync.Workers;
import org.mailfathom.sync.WriteLines;

/**
 * Sees to it that Sent holds a sent mail once. Gmail and Outlook file it themselves, a little later, so our copy waits
 * for theirs, and is taken out again if theirs comes later still. Nothing here can send anything.
 */
@Component
public final class SentFiling implements ActionKind<SentFiling.Copy> {
    private static final Duration WAIT_FOR_THE_PROVIDER = Duration.ofSeconds(10);

    /** After the mail was accepted. */
    private static final List<Duration> LOOKS =
            Stream.of(2, 10, 14, 25, 60, 300, 1_800).map(Duration::ofSeconds).toList();

    /** {@code serverMessageId} is the one that the SMTP server gave the mail in place of ours. Replies name that. */
    public record Copy(
            Letter letter, String messageId, @Nullable String serverMessageId, Instant date) {
        String deliveredId() {
            return requireNonNullElse(serverMessageId, messageId);
        }
    }

    /** Where our own copy lies. */
    record Filed(long uidValidity, long uid) {}

    private final Database database;
    private final WriteLines lines;
    private final Workers mirrors;
    private final LetterWriter writer;
    private final Clock clock;

    @Inject
    public SentFiling(Database database, WriteLines lines, Workers mirrors, LetterWriter writer, Clock clock) {
        this.database = database;
        this.lines = lines;
        this.mirrors = mirrors;
        this.writer = writer;
        this.clock = clock;
    }

    Proposal<Copy> proposal(String accountId, OutgoingEmail email, @Nullable String serverMessageId, Instant date) {
        return new Proposal<>(
                this,
                new Copy(email.letter(), email.messageId(), serverMessageId, date),
                accountId,
                List.of(),
                Gravity.NONE,
                1,
                0,
                clock.instant().plus(LOOKS.getFirst()),
                email.answered() == null ? null : email.answered().email(),
                email.letter().storedFiles(),
                null);
    }

    @Override
    public Traits<Copy> traits() {
        return new Traits<>(
                "file_sent", "File a sent mail", Copy.class, Lane.IMAP, Manner.REPEATABLE, Duration.ofDays(30));
    }

    @Override
    public Conclusion run(Attempt<Copy> attempt) throws IOException {
        List<Mutation> mutations = new ArrayList<>();
        List<Long> changed = new ArrayList<>();
        Outcome outcome;
        try {
            outcome = lines.use(attempt.accountId(), connection -> {
                Folder sent = sentFolder(attempt.accountId(), connection);
                Outcome looked = look(attempt, sent, connection.select(sent.remoteName()), mutations);
                if (looked.state().hasEnded() || !mutations.isEmpty()) {
                    changed.add(sent.id());
                }
                return looked;
            });
        } catch (ImapFault fault) {
            outcome = Outcome.retry(Setback.of(fault));
        }
        if (!changed.isEmpty()) {
            mirrors.look(attempt.accountId(), changed);
        }
        return outcome.and(transaction -> Mutation.record(transaction, attempt.action(), mutations, clock.instant()));
    }

    private Outcome look(Attempt<Copy> attempt, Folder sent, WritableFolder folder, List<Mutation> mutations)
            throws ImapFault, IOException {
        Copy copy = attempt.frozen();
        Instant accepted = attempt.action().terms().createdAt();
        Instant now = clock.instant();
        Outcome next = LOOKS.stream()
                .map(accepted::plus)
                .filter(now::isBefore)
                .findFirst()
                .map(Outcome::resumeAt)
                .orElse(Outcome.completed(Counts.ONE_COMPLETED));
        Set<Long> found = new HashSet<>(folder.find(copy.deliveredId(), copy.date()));
        if (!copy.deliveredId().equals(copy.messageId())) {
            found.addAll(folder.find(copy.messageId(), copy.date()));
        }
        if (attempt.action().progress(Filed.class).orElse(null) instanceof Filed ours) {
            if (ours.uidValidity() != folder.uidValidity() || !found.contains(ours.uid()) || found.size() < 2) {
                return next;
            }
            folder.remove(List.of(ours.uid()));
            mutations.add(Mutation.of("remove-sent", new Location(sent, ours.uidValidity(), ours.uid())));
            return Outcome.completed(Counts.ONE_COMPLETED);
        }
        // The provider's, or ours from an APPEND whose answer was lost.
        if (!found.isEmpty()) {
            return Outcome.completed(Counts.ONE_COMPLETED);
        }
        if (now.isBefore(accepted.plus(WAIT_FOR_THE_PROVIDER))) {
            return next;
        }
        try (LetterWriter.Spooled mail =
                writer.spool(copy.letter(), new LetterWriter.Stamp(copy.deliveredId(), copy.date(), true))) {
            long uid = folder.append(mail.file(), List.of(WritableFolder.SEEN), copy.deliveredId())
                    .orElse(0);
            mutations.add(Mutation.of("file-sent", new Location(sent, folder.uidValidity(), uid)));
            return next.with(Counts.ONE_COMPLETED, new Filed(folder.uidValidity(), uid));
        }
    }

    /** Also one that is hidden or excluded: the owner must be able to see what was sent. With none, one is made, as clients do. */
    private Folder sentFolder(String accountId, ImapConnection connection) throws ImapFault {
        Optional<Folder> known = database.call(transaction -> FolderTree.of(transaction, List.of(accountId)))
                .withRole(FolderRole.SENT);
        if (known.isPresent()) {
            return known.get();
        }
        Optional<RemoteFolder> listed = connection.folders().stream()
                .filter(folder -> folder.role() == FolderRole.SENT)
                .findFirst();
        return new Folder(
                accountId,
                listed.isPresent()
                        ? listed.get()
                        : new RemoteFolder(connection.create("Sent"), "Sent", FolderRole.SENT, true));
    }
}
