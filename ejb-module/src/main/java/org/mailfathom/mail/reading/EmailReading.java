package org.mailfathom.mail.reading;

import com.google.common.collect.Lists;
import jakarta.ejb.Stateless;
import jakarta.ejb.TransactionAttribute;
import jakarta.ejb.TransactionAttributeType;
import jakarta.inject.Inject;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;
import org.mailfathom.mail.AttachmentId;
import org.mailfathom.mail.EmailId;
import org.mailfathom.mail.MailPermissions;
import org.mailfathom.mail.ThreadId;
import org.mailfathom.mail.config.MailScope;
import org.mailfathom.mail.config.MailSettings;
import org.mailfathom.mail.mailbox.Email;
import org.mailfathom.mail.mailbox.EmailContentStore;
import org.mailfathom.mail.mailbox.EmailStore;
import org.mailfathom.mail.mailbox.EmailSummary;
import org.mailfathom.mail.mailbox.RawMailStore;
import org.mailfathom.mail.mailbox.VisibleEmail;
import org.mailfathom.mail.mime.CalendarInvitation;
import org.mailfathom.mail.mime.MailParser;
import org.mailfathom.mail.mime.ParsedMail;
import org.mailfathom.mail.reading.EmailContentPager.Piece;
import org.mailfathom.mail.reading.EmailContentPager.Position;
import org.mailfathom.platform.access.Caller;
import org.mailfathom.platform.access.Requires;
import org.mailfathom.platform.config.Settings;
import org.mailfathom.platform.core.Json;
import org.mailfathom.platform.core.Refusal;
import org.mailfathom.platform.core.ResultBudget;
import org.mailfathom.platform.database.Database;
import org.mailfathom.platform.database.ServerKey;

/**
 * Reads emails and threads from the mirror. It never contacts the mail server, so nothing is marked as read. It holds no
 * transaction, since the text of an attachment may wait for the parser's process.
 */
@Stateless
@TransactionAttribute(TransactionAttributeType.NOT_SUPPORTED)
public class EmailReading {
    private static final Logger LOG = Logger.getLogger(EmailReading.class.getName());

    /** For the other headers, and for the start of the text. */
    private static final int CHARACTERS_BESIDE_EVENTS = 5_000;

    /** Either emails or a thread, and what to show of each beyond its own text. */
    public record Request(
            List<String> storedEmailIds,
            @Nullable ThreadId threadId,
            boolean quotedText,
            boolean sanitizedHtml,
            boolean attachmentText,
            boolean downloadLinks) {}

    public record Failure(String code, String message) {}

    public record Entry(
            String storedEmailId,
            @Nullable EmailContent content,
            @Nullable Failure failure) {}

    public record Page(List<Entry> emails, @Nullable String nextCursor, String notice) {}

    /**
     * Names the next email by its id, since its index would shift when an older reply arrives.
     *
     * @param folding a hash of that email's text as it was folded, or 0 if that does not matter
     */
    record Cursor(String storedEmailId, Position position, int folding) {
        static Cursor atStartOf(String storedEmailId) {
            return new Cursor(storedEmailId, Position.START, 0);
        }
    }

    @Inject
    EmailContentStore contents;

    @Inject
    Settings settings;

    @Inject
    Database database;

    @Inject
    RawMailStore rawStore;

    @Inject
    ServerKey serverKey;

    @Inject
    AttachmentTextStore texts;

    @Inject
    AttachmentLinks links;

    @Inject
    InvitationUpdates updates;

    @Requires(MailPermissions.MAIL_READ)
    public Page read(Request request, @Nullable String cursor) {
        List<String> ids = idsOf(request);
        // A position is valid only for the same parts, so a cursor is tied to the whole request.
        String purpose = "read " + Json.of(request);
        Cursor start = cursor == null
                ? Cursor.atStartOf(ids.getFirst())
                : serverKey
                        .cipher()
                        .open(purpose, cursor, Cursor.class)
                        .filter(at -> ids.contains(at.storedEmailId()))
                        .orElseThrow(Refusal::invalidCursor);
        ResultBudget budget = ResultBudget.ofOneResult();
        List<Entry> entries = new ArrayList<>();
        var unfolder = new HistoryUnfolder(contents, settings);
        for (String id : ids.subList(ids.indexOf(start.storedEmailId()), ids.size())) {
            Cursor from = id.equals(start.storedEmailId()) ? start : Cursor.atStartOf(id);
            Optional<Cursor> rest = add(from, request, unfolder, budget, entries);
            if (rest.isPresent()) {
                return new Page(entries, serverKey.cipher().seal(purpose, rest.get()), EmailSummary.UNTRUSTED);
            }
        }
        return new Page(entries, null, EmailSummary.UNTRUSTED);
    }

    private List<String> idsOf(Request request) {
        ThreadId thread = request.threadId();
        if ((thread == null) == request.storedEmailIds().isEmpty()) {
            throw Refusal.invalidArgument("Give either storedEmailIds or threadId, and not both.");
        }
        if (thread == null) {
            return request.storedEmailIds().stream().distinct().toList();
        }
        return database.call(transaction -> {
                    List<String> ids = new ArrayList<>();
                    for (List<ThreadOrder.Member> members :
                            Lists.partition(ThreadOrder.of(transaction, thread), EmailStore.MAX_BATCH_SIZE)) {
                        var visible = VisibleEmail.among(
                                transaction, Lists.transform(members, ThreadOrder.Member::key), scope());
                        members.stream()
                                .filter(member -> visible.containsKey(member.key()))
                                .forEach(member -> ids.add(member.id().value()));
                    }
                    return ids.isEmpty() ? Optional.<List<String>>empty() : Optional.of(ids);
                })
                .orElseThrow(ThreadId::notFound);
    }

    /**
     * Adds as much of an email as fits, and returns where to continue if that was not all. A failure affects only this
     * email.
     */
    private Optional<Cursor> add(
            Cursor from, Request request, HistoryUnfolder unfolder, ResultBudget budget, List<Entry> entries) {
        String id = from.storedEmailId();
        Entry entry;
        Optional<Cursor> rest = Optional.empty();
        try {
            EmailContentPager pager = cutter(new EmailId(id), request, unfolder);
            int folding =
                    request.quotedText() ? 0 : pager.mail().body().ownText().hashCode();
            if (from.folding() != 0 && from.folding() != folding) {
                throw Refusal.of(
                        Refusal.Code.CONFLICT,
                        "Its thread has changed since the last page, and with it what is folded. Read this email again from its start.");
            }
            Optional<Piece> piece = pager.cut(from.position(), budget.remaining() - 100);
            if (piece.isEmpty()) {
                return Optional.of(from);
            }
            entry = new Entry(id, piece.get().content(), null);
            rest = piece.get().rest().map(position -> new Cursor(id, position, folding));
        } catch (Refusal refusal) {
            entry = new Entry(id, null, new Failure(refusal.code().word(), refusal.advice()));
        } catch (UncheckedIOException damaged) {
            LOG.log(Level.WARNING, "The stored bytes of email " + id + " cannot be read", damaged);
            entry = new Entry(
                    id, null, new Failure("unreadable", "The stored copy is missing or damaged. Tell the operator."));
        }
        if (!budget.trySpend(entry)) {
            return Optional.of(from);
        }
        entries.add(entry);
        return rest;
    }

    private EmailContentPager cutter(EmailId id, Request request, HistoryUnfolder unfolder) {
        var found = database.call(transaction -> VisibleEmail.find(transaction, id, scope())
                        .map(visible -> Map.entry(visible, contents.of(transaction, visible.email()))))
                .orElseThrow(EmailId::notFound);
        Email email = found.getKey().email();
        EmailSummary summary = EmailSummary.of(found.getKey(), found.getValue());
        ParsedMail stored =
                withFittingEvents(updates.addTo(email, found.getValue().parsed()), summary);
        ParsedMail mail = request.quotedText() || !stored.body().hasFoldedHistory()
                ? stored
                : stored.withBody(database.call(transaction -> unfolder.bodyOf(transaction, email, stored)));
        List<EmailContent.File> files = new ArrayList<>();
        mail.files().forEach((index, attachment) -> {
            var attachmentId = new AttachmentId(id, index);
            String link = request.downloadLinks() ? links.link(attachmentId, Caller.credential()) : null;
            files.add(new EmailContent.File(
                    attachmentId,
                    attachment.fileName(),
                    attachment.mediaType(),
                    attachment.sizeBytes(),
                    link,
                    null,
                    null));
        });
        return new EmailContentPager(
                summary,
                mail,
                SenderVerification.of(
                        mail.authenticationResults(), MailSettings.of(settings).account(email.accountId())),
                request.quotedText(),
                request.sanitizedHtml() ? htmlOf(email) : "",
                files,
                request.attachmentText()
                        ? Optional.of(index -> texts.of(email, index, mail.file(index)))
                        : Optional.empty());
    }

    /** An email's first result has its summary and its events whole, with the first event twice. Only a mail that fills every field to its limit loses one here. */
    private static ParsedMail withFittingEvents(ParsedMail mail, EmailSummary summary) {
        if (!(mail.invitation() instanceof CalendarInvitation first)) {
            return mail;
        }
        var budget = new ResultBudget(ResultBudget.ofOneResult().remaining() - CHARACTERS_BESIDE_EVENTS);
        budget.spend(summary);
        budget.spend(first);
        return mail.withInvitations(budget.take(mail.invitations()));
    }

    private String htmlOf(Email email) {
        try (InputStream raw = rawStore.open(email)) {
            return MailParser.sanitizedHtml(raw).orElse("");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static List<String> scope() {
        return MailScope.ofCaller().accounts();
    }
}
