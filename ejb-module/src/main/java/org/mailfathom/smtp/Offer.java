package org.mailfathom.smtp;

import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What came of one SMTP transaction.
 *
 * @param reached the last step that it got to
 * @param noSuchAddress those of the refused whom the server does not know
 * @param tokenRejected a token may be withdrawn before its time, so the mail is put off for a new one, and not refused
 */
public record Offer(
        Map<String, Fate> fates, Step reached, Set<String> noSuchAddress, boolean tokenRejected, Login login) {
    public enum Step {
        /** Connecting, the login and the sender's address: what fails here would fail for anybody. */
        SENDER,
        RECIPIENTS,
        MAIL
    }

    public enum Login {
        ACCEPTED,
        REFUSED,
        /** The line failed first, or the server put it off. */
        UNDECIDED
    }

    /** With which the server refused the mail or put it off, for any recipient. */
    public Stream<Reply> objections() {
        return fates.values().stream().flatMap(fate -> switch (fate) {
            case Fate.Refused(Reply reply) -> Stream.of(reply);
            case Fate.Deferred deferred -> Stream.ofNullable(deferred.reply());
            case Fate.Accepted accepted -> Stream.<Reply>empty();
            case Fate.Unknown unknown -> Stream.<Reply>empty();
        });
    }

    /** The Message-ID under which the server has accepted the mail, if it has named one. */
    public Optional<String> messageId() {
        return fates.values().stream()
                .flatMap(fate ->
                        fate instanceof Fate.Accepted(Reply reply) ? reply.messageId().stream() : Stream.empty())
                .findFirst();
    }
}
