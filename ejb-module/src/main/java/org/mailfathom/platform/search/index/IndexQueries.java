package org.mailfathom.platform.search.index;

import com.google.common.collect.Collections2;
import com.google.common.collect.Iterables;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.apache.lucene.document.LongPoint;
import org.apache.lucene.index.Term;
import org.apache.lucene.search.BooleanClause.Occur;
import org.apache.lucene.search.BooleanQuery;
import org.apache.lucene.search.MatchAllDocsQuery;
import org.apache.lucene.search.PhraseQuery;
import org.apache.lucene.search.Query;
import org.apache.lucene.search.TermInSetQuery;
import org.apache.lucene.search.TermQuery;
import org.apache.lucene.util.BytesRef;
import org.mailfathom.platform.search.query.SearchQueryNode;
import org.mailfathom.platform.search.query.TimeQueryOperator;
import org.mailfathom.platform.search.words.PhraseSpellings;

/** Makes the queries that both stores answer. They are written as Lucene's, and translated for OpenSearch. */
public final class IndexQueries {
    private IndexQueries() {}

    /** Translates a parsed query. {@code conditions} is asked for each operator but those over time. */
    public static Query of(
            SearchQueryNode node, ZonedDateTime now, Function<SearchQueryNode.Condition, Query> conditions) {
        return switch (node) {
            case SearchQueryNode.All all -> {
                var query = new BooleanQuery.Builder().add(new MatchAllDocsQuery(), Occur.FILTER);
                all.parts()
                        .forEach(part -> query.add(
                                of(part instanceof SearchQueryNode.Not not ? not.part() : part, now, conditions),
                                part instanceof SearchQueryNode.Not ? Occur.MUST_NOT : Occur.MUST));
                yield query.build();
            }
            case SearchQueryNode.Any any ->
                anyOf(any.parts().stream()
                        .map(part -> of(part, now, conditions))
                        .toList());
            case SearchQueryNode.Not not -> of(new SearchQueryNode.All(List.of(not)), now, conditions);
            case SearchQueryNode.Text text -> withText(text.typed());
            case SearchQueryNode.GroupedNumber number ->
                anyOf(List.of(of(new SearchQueryNode.All(number.groups()), now, conditions), withText(number.typed())));
            case SearchQueryNode.Stem stem -> withStems(stem.forms().stems());
            case SearchQueryNode.Condition(TimeQueryOperator operator, String value) ->
                operator.isLowerLimit() ? since(operator.limit(value, now)) : before(operator.limit(value, now));
            case SearchQueryNode.Condition condition -> conditions.apply(condition);
        };
    }

    public static Query both(Query one, Query other) {
        return new BooleanQuery.Builder()
                .add(one, Occur.FILTER)
                .add(other, Occur.FILTER)
                .build();
    }

    public static Query without(Query query, Query... excluded) {
        var rest = new BooleanQuery.Builder().add(query, Occur.FILTER);
        List.of(excluded).forEach(one -> rest.add(one, Occur.MUST_NOT));
        return rest.build();
    }

    public static Query anyOf(List<Query> queries) {
        var any = new BooleanQuery.Builder();
        queries.forEach(query -> any.add(query, Occur.SHOULD));
        return any.build();
    }

    public static Query term(String field, String value) {
        return new TermQuery(new Term(field, value));
    }

    public static Query anyTerm(String field, Collection<String> values) {
        return new TermInSetQuery(field, values.stream().map(BytesRef::new).toList());
    }

    /** The words of a text, next to each other and in order, in any of their spellings. */
    public static Query phrase(String field, String text) {
        List<Query> spellings = new ArrayList<>();
        for (Set<List<String>> phrases : PhraseSpellings.of(text)) {
            spellings.add(phrases.stream()
                    .map(words -> phrase(field, words))
                    .reduce(IndexQueries::both)
                    .orElseThrow());
        }
        return spellings.size() == 1 ? spellings.getFirst() : anyOf(spellings);
    }

    public static Query withFlag(String flag) {
        return term(IndexFields.FLAG, flag);
    }

    public static Query withKeys(Collection<Long> keys) {
        return anyTerm(IndexFields.KEY, Collections2.transform(keys, String::valueOf));
    }

    public static Query inPartitions(Collection<String> partitions) {
        return partitions.size() == 1
                ? term(IndexFields.PARTITION, Iterables.getOnlyElement(partitions))
                : anyTerm(IndexFields.PARTITION, partitions);
    }

    /** In the document or in one of its files. */
    public static Query withPhrase(List<String> words) {
        return anyOf(List.of(phrase(IndexFields.TEXT, words), phrase(IndexFields.FILE_TEXT, words)));
    }

    /** Any of them, in the document or in one of its files. */
    public static Query withStems(List<String> stems) {
        return anyOf(List.of(anyTerm(IndexFields.STEMS, stems), anyTerm(IndexFields.FILE_STEMS, stems)));
    }

    public static Query since(Instant time) {
        return LongPoint.newRangeQuery(IndexFields.TIME, time.toEpochMilli(), Long.MAX_VALUE);
    }

    public static Query before(Instant time) {
        return LongPoint.newRangeQuery(IndexFields.TIME, Long.MIN_VALUE, time.toEpochMilli() - 1);
    }

    private static Query withText(String typed) {
        return anyOf(List.of(phrase(IndexFields.TEXT, typed), phrase(IndexFields.FILE_TEXT, typed)));
    }

    private static Query phrase(String field, List<String> words) {
        return new PhraseQuery(field, words.toArray(String[]::new));
    }
}
