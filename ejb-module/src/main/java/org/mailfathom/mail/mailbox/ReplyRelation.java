package org.mailfathom.mail.mailbox;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.mailfathom.mail.mime.HeaderAddress;
import org.mailfathom.mail.mime.ParsedHeaders;
import org.mailfathom.mail.mime.SubjectLine;
import org.mailfathom.mail.mime.ThreadIndex;
import org.mailfathom.platform.core.Texts;

/** What an earlier mail is to a reply that names no parent, judged by their subjects, participants and times. */
enum ReplyRelation {
    NONE,
    /** Another reply by the same person, just before. Both have one thread, but the parent is still to be found. */
    SIBLING,
    PARENT;

    /** Outlook's Thread-Index leaves no doubt, so it counts for longer than a subject does. */
    static final Duration CONVERSATION_WINDOW = Duration.ofDays(180);

    static final Duration SUBJECT_WINDOW = Duration.ofDays(30);

    /** A mail that answers nothing may be dated this much after its reply, by a wrong clock. */
    static final Duration CLOCK_ERROR = Duration.ofHours(1);

    /** Less than a day, so that the replies to a daily report stay apart. */
    private static final Duration SIBLING_WINDOW = Duration.ofHours(12);

    /** The parts of a mail's headers that are compared. */
    record Profile(
            SubjectLine subject,
            @Nullable ThreadIndex index,
            @Nullable String messageId,
            List<String> ancestors,
            String author,
            Set<String> answerTo,
            Set<String> to,
            Set<String> recipients,
            @Nullable String listId) {
        static Profile of(ParsedHeaders headers) {
            return new Profile(
                    SubjectLine.of(headers.subject()),
                    headers.threadIndex(),
                    headers.messageId(),
                    Stream.concat(headers.references().stream(), Stream.ofNullable(headers.inReplyTo()))
                            .toList(),
                    headers.from() instanceof HeaderAddress from ? Texts.addressKey(from.address()) : "",
                    keysOf(Iterables.concat(headers.authors(), headers.replyTo())),
                    keysOf(headers.to()),
                    keysOf(Iterables.concat(headers.to(), headers.cc(), headers.bcc())),
                    headers.listId());
        }

        private static Set<String> keysOf(Iterable<HeaderAddress> people) {
            return ImmutableSet.copyOf(Iterables.transform(people, person -> Texts.addressKey(person.address())));
        }

        boolean isReply() {
            return !ancestors.isEmpty() || subject.mayBeReply() || (index != null && index.depth() > 0);
        }

        boolean continuesConversationOf(Profile other) {
            return index != null
                    && index.depth() > 0
                    && other.index() instanceof ThreadIndex others
                    && index.conversation() == others.conversation();
        }

        /** The copy in Sent has no List-Id. A list's id is its address with a dot for the @, as a rule. */
        private boolean isOnList(@Nullable String list) {
            return list != null
                    && (list.equals(listId)
                            || recipients.stream()
                                    .anyMatch(
                                            address -> address.replace('@', '.').equals(list)));
        }
    }

    /**
     * Judges a mail as the parent of a reply.
     *
     * @param age how long before the reply the other was sent
     * @param storedBefore it decides between two replies of the same time, which must not both be the other's parent
     */
    static ReplyRelation of(Profile reply, Profile other, Duration age, boolean storedBefore) {
        boolean earlier = other.isReply()
                ? age.isPositive()
                        || (age.isZero() && (storedBefore || !other.ancestors().isEmpty()))
                : age.plus(CLOCK_ERROR).isPositive();
        if (!earlier
                || (reply.messageId() instanceof String id
                        && (id.equals(other.messageId()) || other.ancestors().contains(id)))) {
            return NONE;
        }
        if (reply.index() instanceof ThreadIndex own && own.depth() > 0 && other.index() != null) {
            return reply.continuesConversationOf(other) && age.compareTo(CONVERSATION_WINDOW) <= 0 ? PARENT : NONE;
        }
        if (!reply.subject().mayBeReply()
                || !reply.subject().hasTopicOf(other.subject())
                || age.compareTo(SUBJECT_WINDOW) > 0
                || reply.author().isEmpty()) {
            return NONE;
        }
        boolean sameList = reply.isOnList(other.listId()) || other.isOnList(reply.listId());
        boolean staysAmongThem = !reply.to().isEmpty()
                && Sets.union(other.answerTo(), other.recipients()).containsAll(reply.to());
        if (!reply.author().equals(other.author())) {
            boolean wasAddressed = other.recipients().contains(reply.author());
            boolean writesBack = !Collections.disjoint(reply.recipients(), other.answerTo());
            // A mail to undisclosed recipients names nobody, or only its sender.
            boolean undisclosed = other.answerTo().containsAll(other.recipients());
            return sameList || (wasAddressed && (writesBack || staysAmongThem)) || (undisclosed && writesBack)
                    ? PARENT
                    : NONE;
        }
        if (!sameList && !staysAmongThem) {
            return NONE;
        }
        if (!other.isReply()) {
            return PARENT;
        }
        return age.compareTo(SIBLING_WINDOW) <= 0 ? SIBLING : NONE;
    }
}
