package org.mailfathom.mail.search;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Strings;
import jakarta.inject.Inject;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.lucene.search.Query;
import org.mailfathom.mail.EmailId;
import org.mailfathom.mail.folders.Folder;
import org.mailfathom.mail.folders.FolderTree;
import org.mailfathom.mail.imap.FolderRole;
import org.mailfathom.mail.mailbox.Email;
import org.mailfathom.mail.mailbox.EmailContentStore;
import org.mailfathom.mail.mailbox.VisibleEmail;
import org.mailfathom.mail.mime.CalendarInvitation;
import org.mailfathom.mail.mime.CalendarInvitation.Update;
import org.mailfathom.mail.mime.HeaderAddress;
import org.mailfathom.mail.mime.ParsedMail;
import org.mailfathom.mail.reading.InvitationUpdates;
import org.mailfathom.platform.core.Component;
import org.mailfathom.platform.core.Texts;
import org.mailfathom.platform.database.Database;
import org.mailfathom.platform.search.index.IndexQueries;
import org.mailfathom.platform.search.index.SearchIndexReader;

/** Finds the later mails about an event by its UID in the index, within the email's own account. */
@Component
public final class IndexedInvitationUpdates implements InvitationUpdates {
    private static final int MAX_MAILS = 100;
    private static final int MAX_UPDATES = 8;

    /** The methods by which an organizer says how an event stands. */
    private static final Set<String> STATING = Set.of("REQUEST", "CANCEL", "PUBLISH", "ADD", "");

    private static final Comparator<Version> OLDEST_FIRST = Comparator.comparingInt(
                    (Version version) -> requireNonNullElse(version.event().sequence(), 0))
            .thenComparing(Version::sentAt);

    /** An event as one mail has it. */
    private record Version(EmailId email, Instant sentAt, String sender, CalendarInvitation event) {
        static Stream<Version> of(Email email, ParsedMail mail) {
            Instant sentAt = requireNonNullElse(mail.envelope().sentAt(), email.receivedAt());
            String sender = mail.envelope().from() instanceof HeaderAddress from ? from.address() : "";
            return mail.invitations().stream().map(event -> new Version(email.id(), sentAt, sender, event));
        }

        boolean isStated() {
            return event.uid() != null && STATING.contains(Strings.nullToEmpty(event.method()));
        }

        /** Every attendee knows the UID, so only a mail from the same sender, or from the organizer, counts. */
        boolean follows(Version earlier) {
            CalendarInvitation old = earlier.event();
            return isStated()
                    && Objects.equals(event.uid(), old.uid())
                    && (Texts.isSameAddress(sender, earlier.sender())
                            || (old.organizer() instanceof String organizer && Texts.isSameAddress(sender, organizer)))
                    && (old.recurrenceId() == null
                            || event.recurrenceId() == null
                            || Objects.equals(event.recurrenceId(), old.recurrenceId()))
                    && OLDEST_FIRST.compare(this, earlier) > 0;
        }

        /** What a reader must not miss. A mail that only adds an attendee changes none of it. */
        List<String> essentials() {
            return Stream.of(
                            event.when(),
                            event.location(),
                            event.joinUrl(),
                            event.recurrence(),
                            event.excludedDates().toString())
                    .map(Strings::nullToEmpty)
                    .toList();
        }

        Update toUpdate() {
            return new Update(email.value(), event.status(), event.when(), event.startsAt(), event.recurrenceId());
        }
    }

    @Inject
    Database database;

    @Inject
    EmailContentStore contents;

    @Inject
    MailIndexer indexer;

    @Override
    public ParsedMail addTo(Email email, ParsedMail mail) {
        List<Version> own = Version.of(email, mail).toList();
        List<String> uids = own.stream()
                .filter(Version::isStated)
                .map(version -> requireNonNull(version.event().uid()))
                .toList();
        if (uids.isEmpty()) {
            return mail;
        }
        List<Version> others = versionsOf(uids, email);
        List<CalendarInvitation> marked = new ArrayList<>();
        int left = MAX_UPDATES;
        for (Version version : own) {
            List<Update> updates =
                    version.isStated() ? changesOf(version, others).limit(left).toList() : List.of();
            left -= updates.size();
            marked.add(version.event().with(updates));
        }
        return mail.withInvitations(marked);
    }

    /** The newest word on the whole event, and then that on each occurrence, with the newest first. */
    private static Stream<Update> changesOf(Version version, List<Version> others) {
        Set<String> seen = new HashSet<>();
        return others.stream()
                .filter(other -> other.follows(version))
                .sorted(Comparator.comparing((Version other) -> other.event().recurrenceId() != null)
                        .thenComparing(OLDEST_FIRST.reversed()))
                .filter(other -> seen.add(Strings.nullToEmpty(other.event().recurrenceId())))
                .filter(other -> !other.essentials().equals(version.essentials()))
                .map(Version::toUpdate);
    }

    /** Junk is left out. The trash is not, since mail clients move a cancellation there once it is applied. */
    private List<Version> versionsOf(List<String> uids, Email email) {
        List<String> account = List.of(email.accountId());
        List<Folder> folders = database.call(transaction -> FolderTree.of(transaction, account))
                .where(folder -> folder.role() != FolderRole.JUNK && folder.role() != FolderRole.DRAFTS);
        Query query = IndexQueries.both(
                IndexQueries.anyTerm(EmailDocument.EVENT_UID, uids), EmailDocumentState.inFolders(folders));
        List<Long> keys = indexer.index().read(reader -> reader.byDate(query, true, null, MAX_MAILS)).stream()
                .map(SearchIndexReader.DatedHit::key)
                .filter(key -> key != email.key())
                .toList();
        return keys.isEmpty()
                ? List.of()
                : database.call(transaction -> VisibleEmail.among(transaction, keys, account).values().stream()
                        .map(VisibleEmail::email)
                        .flatMap(other -> Version.of(other, contents.parsed(transaction, other)))
                        .toList());
    }
}
