package org.mailfathom.search;

import com.google.common.base.CharMatcher;
import com.google.common.collect.Maps;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.lucene.index.Term;
import org.apache.lucene.search.BooleanClause.Occur;
import org.apache.lucene.search.BooleanQuery;
import org.apache.lucene.search.Query;
import org.apache.lucene.search.TermQuery;
import org.mailfathom.query.Category;
import org.mailfathom.rules.RuleBook;

/** The mail of a category: by its sender's pin, or else by its headers. Pins are not in the index, so a change of one costs nothing. */
record CategoryQuery(Map<String, List<RuleBook.Pin>> pinsByAccount) {
    Query of(Category category) {
        Query byHeaders = new TermQuery(new Term(EmailDocument.CATEGORY, category.word()));
        Map<List<RuleBook.Pin>, List<String>> accountsByPins = new HashMap<>();
        pinsByAccount.forEach((account, pins) -> accountsByPins
                .computeIfAbsent(pins, unused -> new ArrayList<>())
                .add(account));
        var any = new BooleanQuery.Builder();
        accountsByPins.forEach((pins, accounts) -> any.add(
                IndexQuery.both(IndexQuery.inAccounts(accounts), under(pins, category, byHeaders)), Occur.SHOULD));
        return any.build();
    }

    /** Each tier of pins overrules the wider ones: the domains by their number of labels, and then the addresses. */
    private static Query under(List<RuleBook.Pin> pins, Category category, Query byHeaders) {
        SortedMap<Integer, Map<String, Category>> tiers = new TreeMap<>();
        for (RuleBook.Pin pin : pins) {
            int tier = pin.sender().startsWith("@") ? CharMatcher.is('.').countIn(pin.sender()) : Integer.MAX_VALUE;
            tiers.computeIfAbsent(tier, unused -> new HashMap<>()).putIfAbsent(pin.sender(), pin.category());
        }
        Query query = byHeaders;
        for (Map<String, Category> tier : tiers.values()) {
            query = new BooleanQuery.Builder()
                    .add(query, Occur.SHOULD)
                    .add(
                            from(Maps.filterValues(tier, pinned -> pinned == category)
                                    .keySet()),
                            Occur.SHOULD)
                    .add(
                            from(Maps.filterValues(tier, pinned -> pinned != category)
                                    .keySet()),
                            Occur.MUST_NOT)
                    .build();
        }
        return query;
    }

    private static Query from(Set<String> senders) {
        return IndexQuery.anyTerm(EmailDocument.Party.FROM.addresses(), senders);
    }
}
