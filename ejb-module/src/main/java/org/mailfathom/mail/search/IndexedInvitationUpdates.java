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
import org.mailfathom.mail.config.MailSettings;
import org.mailfathom.mail.folders.Folder;
import org.mailfathom.mail.folders.FolderTree;
import org.mailfathom.mail.imap.FolderRole;
import org.mailfathom.mail.mailbox.Email;
import org.mailfathom.mail.mailbox.EmailContentStore;
import org.mailfathom.mail.mailbox.VisibleEmail;
import org.mailfathom.mail.mime.CalendarInvitation;
import org.mailfathom.mail.mime.CalendarInvitation.Update;
import org.mailfathom.mail.mime.HeaderAddress;
import org.mailfathom.mail.mime.ParsedHeaders;
import org.mailfathom.mail.mime.ParsedMail;
import org.mailfathom.mail.reading.InvitationUpdates;
import org.mailfathom.mail.reading.SenderVerification;
import org.mailfathom.platform.config.Settings;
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

    /**
     * An event as one mail has it.
     *
     * @param forged the account's server found that the mail is not from the domain in its From
     */
    private record Version(
            EmailId email, Instant sentAt, ParsedHeaders headers, boolean forged, CalendarInvitation event) {
        String sender() {
            return headers.from() instanceof HeaderAddress from ? Texts.addressKey(from.address()) : "";
        }

        String organizer() {
            return Texts.addressKey(Strings.nullToEmpty(event.organizer()));
        }

        boolean isStated() {
            return event.uid() != null && STATING.contains(Strings.nullToEmpty(event.method()));
        }

        boolean follows(Version earlier) {
            CalendarInvitation old = earlier.event();
            if (!isStated() || !Objects.equals(event.uid(), old.uid()) || !mayChange(earlier)) {
                return false;
            }
            // A series and its occurrences each count their own SEQUENCE.
            return Objects.equals(event.recurrenceId(), old.recurrenceId())
                    ? OLDEST_FIRST.compare(this, earlier) > 0
                    : (old.recurrenceId() == null || event.recurrenceId() == null) && sentAt.isAfter(earlier.sentAt());
        }

        /** Every attendee knows the UID. A forwarding service can make all of a sender's mail look forged. */
        private boolean mayChange(Version earlier) {
            return !sender().isEmpty()
                    && (!forged || earlier.forged())
                    && (sender().equals(earlier.organizer()) || hasSenderOf(earlier));
        }

        /** A calendar service has one From for all of its users. So may a list, which then names the author in the display name or in Reply-To. */
        private boolean hasSenderOf(Version earlier) {
            return sender().equals(earlier.sender())
                    && (organizer().isEmpty() || organizer().equals(earlier.organizer()))
                    && (headers.listId() == null
                            || (headers.replyTo().equals(earlier.headers().replyTo())
                                    && headers.authors()
                                            .equals(earlier.headers().authors())));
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

        boolean repeats(Version other) {
            return Objects.equals(event.uid(), other.event().uid())
                    && essentials().equals(other.essentials());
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

    @Inject
    Settings settings;

    @Override
    public ParsedMail addTo(Email email, ParsedMail mail) {
        List<Version> own = versionsIn(email, mail).toList();
        List<Version> stated = own.stream().filter(Version::isStated).toList();
        if (stated.isEmpty()) {
            return mail;
        }
        List<Version> others = otherVersions(stated, email);
        List<CalendarInvitation> marked = new ArrayList<>();
        int left = MAX_UPDATES;
        for (Version version : own) {
            List<Update> updates = version.isStated()
                    ? changesOf(version, own, others).limit(left).toList()
                    : List.of();
            left -= updates.size();
            marked.add(version.event().with(updates));
        }
        return mail.withInvitations(marked);
    }

    /** The newest word on the whole event, and then that on each occurrence, with the newest first. */
    private static Stream<Update> changesOf(Version version, List<Version> own, List<Version> others) {
        Set<String> seen = new HashSet<>();
        return others.stream()
                .filter(other -> other.follows(version))
                .sorted(Comparator.comparing((Version other) -> other.event().recurrenceId() != null)
                        .thenComparing(OLDEST_FIRST.reversed()))
                .filter(other -> seen.add(Strings.nullToEmpty(other.event().recurrenceId())))
                .filter(other -> own.stream().noneMatch(other::repeats))
                .map(Version::toUpdate);
    }

    private Stream<Version> versionsIn(Email email, ParsedMail mail) {
        if (mail.invitation() == null) {
            return Stream.empty();
        }
        Instant sentAt = requireNonNullElse(mail.envelope().sentAt(), email.receivedAt());
        boolean forged = SenderVerification.of(
                                mail.authenticationResults(),
                                MailSettings.of(settings).account(email.accountId()))
                        .authorAuthentication()
                == SenderVerification.AuthorAuthentication.FAILED;
        return mail.invitations().stream()
                .map(event -> new Version(email.id(), sentAt, mail.envelope(), forged, event));
    }

    /** Other senders are left out, so that they cannot crowd out the organizer, and so is junk. The trash is not, since mail clients move a cancellation there once it is applied. */
    private List<Version> otherVersions(List<Version> own, Email email) {
        List<String> uids = own.stream()
                .map(version -> requireNonNull(version.event().uid()))
                .toList();
        List<String> senders = own.stream()
                .flatMap(version -> Stream.of(version.sender(), version.organizer()))
                .distinct()
                .toList();
        List<String> account = List.of(email.accountId());
        FolderTree tree = database.call(transaction -> FolderTree.readOnly(transaction, account));
        List<Folder> folders =
                tree.where(folder -> !tree.isWithin(folder, FolderRole.JUNK) && folder.role() != FolderRole.DRAFTS);
        Query query = IndexQueries.both(
                IndexQueries.both(
                        IndexQueries.anyTerm(EmailDocument.EVENT_UID, uids),
                        IndexQueries.anyTerm(EmailDocument.Party.FROM.addresses(), senders)),
                EmailDocumentState.inFolders(folders));
        List<Long> keys = indexer.index().read(reader -> reader.byDate(query, true, null, MAX_MAILS)).stream()
                .map(SearchIndexReader.DatedHit::key)
                .filter(key -> key != email.key())
                .toList();
        return keys.isEmpty()
                ? List.of()
                : database.call(transaction -> VisibleEmail.among(transaction, keys, account).values().stream()
                        .map(VisibleEmail::email)
                        .flatMap(other -> versionsIn(other, contents.parsed(transaction, other)))
                        .toList());
    }
}
