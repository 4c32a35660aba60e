package org.mailfathom.query;

import com.google.common.base.CharMatcher;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.mailfathom.kernel.Texts;

/** What a query asks for, as a tree. */
public sealed interface Criterion {

    record All(List<Criterion> parts) implements Criterion {}

    record Any(List<Criterion> parts) implements Criterion {}

    record Not(Criterion part) implements Criterion {}

    /** Words, next to each other and in order, anywhere in the mail. */
    record Text(List<String> words, String typed, Bond bond) implements Criterion {}

    /** A word in any of its forms. Only a search asks for that. */
    record Stem(String stem) implements Criterion {}

    /** How firmly a text was asked for. In a list or a count, each must match alike. */
    enum Bond {
        BARE,
        /** By AND. */
        JOINED,
        QUOTED
    }

    record Test(Operator operator, String value) implements Criterion {
        /** As a name or an address is compared. */
        public String party() {
            return Texts.caseless(CharMatcher.anyOf("<>,;").trimFrom(value));
        }

        /** An address or an {@code @domain}. It is matched whole, so that nobody passes for one by putting it in their name. */
        public Optional<String> wholeAddress() {
            return Optional.of(party()).filter(party -> party.matches("[^\\s@]*@[^\\s@]+\\.[^\\s@]+"));
        }
    }

    /** What may stand before a colon. */
    enum Operator {
        FROM,
        TO,
        CC,
        SUBJECT,
        IN,
        LABEL,
        IS,
        HAS,
        FILENAME,
        LIST,
        CATEGORY,
        AFTER,
        BEFORE,
        NEWER_THAN,
        OLDER_THAN,
        LARGER,
        SMALLER;

        static Optional<Operator> named(String word) {
            return Stream.of(values())
                    .filter(operator -> operator.name().equalsIgnoreCase(word))
                    .findAny();
        }

        public String word() {
            return name().toLowerCase(Locale.ROOT);
        }

        boolean takes(String value) {
            return switch (this) {
                case IS -> value.matches("(?i)unread|read|starred|flagged|spam|unanswered|awaiting-reply");
                case HAS -> value.matches("(?i)attachments?");
                case CATEGORY -> Category.named(value).isPresent();
                default -> true;
            };
        }
    }

    /** The leaves that a matching mail has, as against those that it lacks. */
    default Stream<Criterion> sought() {
        return switch (this) {
            case All all -> all.parts().stream().flatMap(Criterion::sought);
            case Any any -> any.parts().stream().flatMap(Criterion::sought);
            case Not not -> Stream.empty();
            case Text text -> Stream.of(text);
            case Stem stem -> Stream.of(stem);
            case Test test -> Stream.of(test);
        };
    }

    /** The whole addresses and {@code @domains}, if it asks for nothing but one of some senders. */
    default List<String> onlySenders() {
        return switch (this) {
            case Test test
            when test.operator() == Operator.FROM ->
                test.wholeAddress().stream().toList();
            case Any(List<Criterion> parts)
            when parts.stream().noneMatch(part -> part.onlySenders().isEmpty()) ->
                parts.stream().flatMap(part -> part.onlySenders().stream()).toList();
            default -> List.of();
        };
    }

    /** It goes by words, which may stand in an attachment. */
    default boolean hasText() {
        return switch (this) {
            case All all -> all.parts().stream().anyMatch(Criterion::hasText);
            case Any any -> any.parts().stream().anyMatch(Criterion::hasText);
            case Not not -> not.part().hasText();
            default -> !(this instanceof Test);
        };
    }
}
