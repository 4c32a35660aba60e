package org.mailfathom.team;

import java.util.List;
import java.util.stream.Stream;
import org.mailfathom.platform.config.MemberRole;
import org.mailfathom.platform.config.MemberSettings;
import org.mailfathom.platform.core.Refusal;
import org.mailfathom.platform.core.Texts;
import org.mailfathom.platform.search.query.QueryGrammar;
import org.mailfathom.platform.search.query.QueryOperator;
import org.mailfathom.platform.search.query.SearchQueryNode;

/** Matches members against a query. A word matches a part of a name, or a role. A quoted word matches only a whole name or role. */
final class MemberQuery {
    private record RoleOperator(String word, boolean allowsSpace) implements QueryOperator {}

    private static final QueryOperator ROLE = new RoleOperator("role", false);
    static final QueryGrammar GRAMMAR = new QueryGrammar(List.of(ROLE));

    private MemberQuery() {}

    static boolean matches(SearchQueryNode node, MemberSettings member) {
        return switch (node) {
            case SearchQueryNode.All all -> all.parts().stream().allMatch(part -> matches(part, member));
            case SearchQueryNode.Any any -> any.parts().stream().anyMatch(part -> matches(part, member));
            case SearchQueryNode.Not not -> !matches(not.part(), member);
            case SearchQueryNode.Text text -> hasText(member, text);
            case SearchQueryNode.Stem stem ->
                Texts.caseless(member.name()).contains(stem.forms().stem());
            case SearchQueryNode.GroupedNumber number -> matches(new SearchQueryNode.All(number.groups()), member);
            case SearchQueryNode.Condition condition -> member.role() == roleOf(condition);
        };
    }

    private static boolean hasText(MemberSettings member, SearchQueryNode.Text text) {
        String name = lettersOf(member.name());
        String asked = lettersOf(String.join("", text.words()));
        return asked.equals(Texts.word(member.role()))
                || (text.binding() == SearchQueryNode.Binding.QUOTED ? name.equals(asked) : name.contains(asked));
    }

    /** A query is split into words at dots and dashes, which a name may have too. */
    private static String lettersOf(String text) {
        return Texts.caseless(text).replaceAll("[^\\p{L}\\p{N}]", "");
    }

    private static MemberRole roleOf(SearchQueryNode.Condition condition) {
        return Stream.of(MemberRole.values())
                .filter(role -> condition.operator().equals(ROLE) && role.name().equalsIgnoreCase(condition.value()))
                .findAny()
                .orElseThrow(() -> Refusal.invalidArgument(
                        "Members are found by their names, and by role:owner, role:admin or role:member."));
    }
}
