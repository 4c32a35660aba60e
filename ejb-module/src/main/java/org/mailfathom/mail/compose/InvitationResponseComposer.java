package org.mailfathom.mail.compose;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ascii;
import jakarta.inject.Inject;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.NoSuchFileException;
import java.time.Clock;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.mailfathom.mail.EmailId;
import org.mailfathom.mail.compose.ComposeRequest.AnswerMode;
import org.mailfathom.mail.config.AccountSettings;
import org.mailfathom.mail.mailbox.RawMailStore;
import org.mailfathom.mail.mime.AnswerableInvitation;
import org.mailfathom.mail.mime.CalendarInvitation;
import org.mailfathom.mail.mime.HeaderAddress;
import org.mailfathom.platform.core.Component;
import org.mailfathom.platform.core.Refusal;
import org.mailfathom.platform.core.Texts;

/** Composes the mail that answers an invitation. It goes to the organizer alone, whoever sent the invitation (RFC 6047 §2.3). */
@Component
public final class InvitationResponseComposer {
    public static final int MAX_COMMENT_LENGTH = 10_000;

    /** {@code uid} chooses among several events, and {@code text} is a note to the organizer. */
    public record Request(
            EmailId email,
            InvitationResponse.Answer answer,
            @Nullable String uid,
            @Nullable String text) {}

    @Inject
    MessageComposer composer;

    @Inject
    RawMailStore rawMail;

    @Inject
    Clock clock;

    public ComposedMessage compose(Request request) {
        OriginalEmail original = composer.answered(request.email(), AnswerMode.SENDER_ONLY);
        AccountSettings account = original.account();
        AnswerableInvitation invitation = invitationOf(original, request.uid());
        HeaderAddress organizer =
                RecipientAddressValidator.checked("The invitation's organizer", invitation.organizer());
        Set<String> own = account.ownAddresses();
        if (own.contains(Texts.addressKey(organizer.address()))) {
            throw Refusal.invalidArgument("This account is the organizer of that event, so there is nobody to answer.");
        }
        // An invitation that came through a list, or was passed on, names none of the account's addresses.
        String reached = original.ownAddress().orElse(account.address());
        Optional<String> listed = invitation.attendees().stream()
                .filter(attendee -> own.contains(Texts.addressKey(attendee)))
                .min(Comparator.comparing(attendee -> !Texts.isSameAddress(attendee, reached)));
        HeaderAddress from = MessageComposer.sender(account, listed.orElse(reached));
        String comment = OutgoingTextAndHtml.ofBody(requireNonNullElse(request.text(), ""), null)
                .text();
        String word = request.answer().word();
        List<CalendarInvitation> events = invitation.summaries();
        var response = new InvitationResponse(
                request.answer(),
                invitation.reply(
                        new HeaderAddress(listed.orElse(from.address()), from.displayName()),
                        Ascii.toUpperCase(word),
                        comment,
                        clock.instant()),
                requireNonNullElse(
                        events.getFirst().title(), original.mail().envelope().subject()),
                events.stream()
                        .flatMap(event -> Stream.ofNullable(event.when()))
                        .toList(),
                events.getFirst().location(),
                listed.isPresent());
        String subject = Texts.abbreviated(word + ": " + response.title(), ComposeRequest.MAX_SUBJECT_LENGTH)
                .strip();
        var message = new OutgoingMessage(
                from,
                List.of(organizer),
                List.of(),
                List.of(),
                subject,
                comment.isEmpty() ? (subject + "\n" + String.join("\n", response.times())).strip() : comment,
                null,
                original.inReplyTo(),
                original.references(),
                List.of(),
                List.of(),
                null,
                response);
        return new ComposedMessage(account.id(), message, original.reference(), 0, true);
    }

    private AnswerableInvitation invitationOf(OriginalEmail original, @Nullable String uid) {
        try (InputStream raw = rawMail.open(original.email())) {
            return AnswerableInvitation.in(raw, uid);
        } catch (NoSuchFileException deletedMeanwhile) {
            throw EmailId.notFound();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
