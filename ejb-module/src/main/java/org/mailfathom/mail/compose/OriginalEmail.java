package org.mailfathom.mail.compose;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toCollection;

import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.mailfathom.mail.compose.ComposeRequest.AnswerMode;
import org.mailfathom.mail.compose.ComposedMessage.Answered;
import org.mailfathom.mail.config.AccountSettings;
import org.mailfathom.mail.mailbox.Email;
import org.mailfathom.mail.mime.HeaderAddress;
import org.mailfathom.mail.mime.ParseLimitation;
import org.mailfathom.mail.mime.ParsedHeaders;
import org.mailfathom.mail.mime.ParsedMail;
import org.mailfathom.mail.mime.ReplySubjects;
import org.mailfathom.platform.core.DateInputParser;
import org.mailfathom.platform.core.Refusal;
import org.mailfathom.platform.core.Texts;

/** Derives the recipients, subject, references and quotation of a reply or a forward from the original email. */
record OriginalEmail(Email email, ParsedMail mail, long newestKeyInThread, AnswerMode how, AccountSettings account) {
    private static final int MAX_REFERENCES = 32;
    private static final int MAX_QUOTATION_LENGTH = 100_000;
    private static final int MAX_FORWARD_LENGTH = 1_000_000;
    private static final Pattern USABLE_ID = Pattern.compile("[!-~&&[^<>]]+");

    Answered reference() {
        return new Answered(email.id(), how, newestKeyInThread);
    }

    boolean isForward() {
        return how == AnswerMode.FORWARD;
    }

    /** The first of the account's addresses among its authors and recipients. */
    Optional<String> ownAddress() {
        return Stream.of(envelope().authors(), envelope().to(), envelope().cc())
                .flatMap(List::stream)
                .filter(this::isOwn)
                .map(HeaderAddress::address)
                .findFirst();
    }

    List<HeaderAddress> to() {
        if (isForward()) {
            return List.of();
        }
        List<HeaderAddress> authors = others(envelope().replyTo()).isEmpty()
                ? envelope().authors()
                : envelope().replyTo();
        // A reply to one's own mail goes to that mail's recipients.
        boolean toTheRest = how == AnswerMode.EVERYONE || others(authors).isEmpty();
        List<HeaderAddress> to =
                others(Stream.concat(authors.stream(), toTheRest ? envelope().to().stream() : Stream.empty())
                        .toList());
        return to.isEmpty() && cc().isEmpty() ? authors : to;
    }

    List<HeaderAddress> cc() {
        return how == AnswerMode.EVERYONE ? others(envelope().cc()) : List.of();
    }

    String subject() {
        return isForward()
                ? ReplySubjects.ofForward(envelope().subject())
                : ReplySubjects.ofReply(envelope().subject());
    }

    @Nullable
    String inReplyTo() {
        return !isForward()
                        && envelope().messageId() instanceof String id
                        && USABLE_ID.matcher(id).matches()
                ? id
                : null;
    }

    /** RFC 5322 §3.6.4. If there are too many, the middle ones are dropped: the first names the thread, and the last ones the parents. */
    List<String> references() {
        Stream<String> earlier = envelope().references().isEmpty()
                ? Stream.ofNullable(envelope().inReplyTo())
                : envelope().references().stream();
        List<String> ids = Stream.concat(
                        earlier.filter(id -> !id.equals(envelope().messageId())),
                        Stream.ofNullable(envelope().messageId()))
                .filter(USABLE_ID.asMatchPredicate())
                .collect(toCollection(ArrayList::new));
        if (ids.size() > MAX_REFERENCES) {
            ids.subList(1, ids.size() - MAX_REFERENCES + 1).clear();
        }
        return ids;
    }

    /** Quotes only the text that a person would have seen, and never the sender's own HTML. */
    OutgoingTextAndHtml quotation(ZoneId zone) {
        String date = DateInputParser.inWords(requireNonNullElse(envelope().sentAt(), email.receivedAt()), zone);
        String author = people(envelope().authors());
        if (isForward()) {
            if (mail.body().text().length() > MAX_FORWARD_LENGTH
                    || mail.limitations().stream().anyMatch(limitation -> limitation != ParseLimitation.DAMAGED)) {
                throw Refusal.of(
                        Refusal.Code.LIMIT_EXCEEDED,
                        "That email is encrypted, too large or too complex to be forwarded whole. The owner's mail client can forward it.");
            }
            String cc = envelope().cc().isEmpty()
                    ? ""
                    : "\nCc: " + people(envelope().cc());
            return new OutgoingTextAndHtml(
                    "---------- Forwarded message ----------\nFrom: " + author + "\nDate: " + date + "\nSubject: "
                            + envelope().subject() + "\nTo: "
                            + people(envelope().to()) + cc + "\n\n"
                            + mail.body().text(),
                    null);
        }
        String attribution = "On " + date + ", " + (author.isEmpty() ? "somebody" : author) + " wrote:";
        String text = Texts.abbreviated(mail.body().text(), MAX_QUOTATION_LENGTH);
        return new OutgoingTextAndHtml(
                attribution + "\n"
                        + text.lines()
                                .map(line -> (line.isEmpty() || line.startsWith(">") ? ">" : "> ") + line)
                                .collect(joining("\n")),
                OutgoingTextAndHtml.escaped(attribution)
                        + "\n<blockquote type=\"cite\" style=\"margin:0 0 0 .8ex;border-left:1px solid #ccc;padding-left:1ex\">"
                        + OutgoingTextAndHtml.escaped(text) + "</blockquote>");
    }

    private static String people(List<HeaderAddress> addresses) {
        return Texts.abbreviated(
                addresses.stream()
                        .map(one -> one.displayName() == null
                                ? one.address()
                                : one.displayName() + " <" + one.address() + ">")
                        .collect(joining(", ")),
                10_000);
    }

    private List<HeaderAddress> others(List<HeaderAddress> addresses) {
        return addresses.stream().filter(address -> !isOwn(address)).toList();
    }

    private boolean isOwn(HeaderAddress address) {
        return account.ownAddresses().contains(Texts.addressKey(address.address()));
    }

    private ParsedHeaders envelope() {
        return mail.envelope();
    }
}
