package org.mailfathom.mail.mailbox;

import com.google.common.collect.FluentIterable;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.mailfathom.mail.mailbox.UnlinkedReplies.Member;
import org.mailfathom.mail.mailbox.UnlinkedReplies.Pair;
import org.mailfathom.mail.mime.ParsedMail;
import org.mailfathom.mail.mime.QuotedHistory;

/** Chooses the mail that a reply with no references answers, among those whose subject or conversation is the same. */
final class ParentChooser {
    /** The reply's quote is compared with this many possible parents. */
    private static final int MAX_COMPARED = 20;

    /** A shorter quote says too little about the mail that it is from. */
    private static final int MIN_QUOTED_WORDS = 5;

    private final Function<Member, ParsedMail> mails;
    private final Map<Long, ReplyRelation.Profile> profiles = new HashMap<>();

    ParentChooser(Function<Member, ParsedMail> mails) {
        this.mails = mails;
    }

    /** The reply with its parent, or else with a sibling. */
    Optional<Pair> choose(Member reply, Iterable<Member> nearestFirst) {
        FluentIterable<Pair> pairs = FluentIterable.from(nearestFirst)
                .filter(other -> other.key() != reply.key())
                .transform(other -> judge(reply, other));
        FluentIterable<Pair> parents = pairs.filter(pair -> pair.relation() == ReplyRelation.PARENT);
        return parents.first()
                .toJavaUtil()
                .flatMap(nearest -> byQuote(nearest, parents))
                .or(() -> pairs.firstMatch(pair -> pair.relation() == ReplyRelation.SIBLING)
                        .toJavaUtil());
    }

    /**
     * Where a subject recurs, as that of a weekly report does, the quote tells which mail is answered. A quote that is from
     * none of them shows that the reply answers some other mail with that subject, which may still come.
     */
    private Optional<Pair> byQuote(Pair nearest, FluentIterable<Pair> parents) {
        if (profileOf(nearest.reply()).continuesConversationOf(profileOf(nearest.earlier()))) {
            return Optional.of(nearest);
        }
        var history = new QuotedHistory(mails.apply(nearest.reply()).body());
        if (history.wordCount() < MIN_QUOTED_WORDS) {
            return Optional.of(nearest);
        }
        Optional<Pair> best = Optional.empty();
        int mostWords = 0;
        for (Pair parent : parents.limit(MAX_COMPARED)) {
            int words =
                    history.wordsQuotedFrom(mails.apply(parent.earlier()).body().text());
            if (words > mostWords) {
                best = Optional.of(parent);
                mostWords = words;
            }
            if (words == history.wordCount()) {
                break;
            }
        }
        return best;
    }

    private Pair judge(Member reply, Member other) {
        Duration age = Duration.ofMillis(reply.sentAt() - other.sentAt());
        return new Pair(
                reply, other, ReplyRelation.of(profileOf(reply), profileOf(other), age, other.key() < reply.key()));
    }

    private ReplyRelation.Profile profileOf(Member member) {
        return profiles.computeIfAbsent(
                member.key(),
                key -> ReplyRelation.Profile.of(mails.apply(member).envelope()));
    }
}
