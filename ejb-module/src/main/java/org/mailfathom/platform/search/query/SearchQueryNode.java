package org.mailfathom.platform.search.query;

import java.util.List;
import java.util.stream.Stream;
import org.mailfathom.platform.search.words.WordForms;

/** What a query asks for, as a tree. */
public sealed interface SearchQueryNode {

    record All(List<SearchQueryNode> parts) implements SearchQueryNode {}

    record Any(List<SearchQueryNode> parts) implements SearchQueryNode {}

    record Not(SearchQueryNode part) implements SearchQueryNode {}

    /** Words, next to each other and in order, anywhere in the document. */
    record Text(List<String> words, String typed, Binding binding) implements SearchQueryNode {}

    /** A word in any of its forms. Only a search asks for that. */
    record Stem(WordForms forms) implements SearchQueryNode {}

    /** Bare words that may be the groups of one number. It matches where they all do, and where the number does however it is grouped. */
    record GroupedNumber(List<SearchQueryNode> groups, String typed) implements SearchQueryNode {}

    /** How firmly a text was asked for. A search only ranks by bare words; in a list or a count, all must match. */
    enum Binding {
        BARE,
        /** By AND. */
        JOINED,
        QUOTED
    }

    record Condition(QueryOperator operator, String value) implements SearchQueryNode {}

    /** The leaves that a matching document has, as against those that it lacks. */
    default Stream<SearchQueryNode> positiveLeaves() {
        return switch (this) {
            case All all -> all.parts().stream().flatMap(SearchQueryNode::positiveLeaves);
            case Any any -> any.parts().stream().flatMap(SearchQueryNode::positiveLeaves);
            case Not not -> Stream.empty();
            case Text text -> Stream.of(text);
            case Stem stem -> Stream.of(stem);
            case GroupedNumber number -> new All(number.groups()).positiveLeaves();
            case Condition condition -> Stream.of(condition);
        };
    }

    /** Whether it asks for words, which may also stand in an attached file. */
    default boolean hasText() {
        return switch (this) {
            case All all -> all.parts().stream().anyMatch(SearchQueryNode::hasText);
            case Any any -> any.parts().stream().anyMatch(SearchQueryNode::hasText);
            case Not not -> not.part().hasText();
            default -> !(this instanceof Condition);
        };
    }
}
