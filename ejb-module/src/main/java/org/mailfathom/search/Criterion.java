package org.mailfathom.search;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** What a query asks for, as a tree. */
sealed interface Criterion {

    record All(List<Criterion> parts) implements Criterion {}

    record Any(List<Criterion> parts) implements Criterion {}

    record Not(Criterion part) implements Criterion {}

    /** Words, next to each other and in order, anywhere in the mail. */
    record Text(List<String> words) implements Criterion {}

    record Test(Operator operator, String value) implements Criterion {}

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

        String word() {
            return name().toLowerCase(Locale.ROOT);
        }

        boolean takes(String value) {
            return switch (this) {
                case IS -> value.matches("(?i)unread|read|starred|flagged|unanswered|awaiting-reply");
                case HAS -> value.matches("(?i)attachments?");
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
            case Test test -> Stream.of(test);
        };
    }
}
