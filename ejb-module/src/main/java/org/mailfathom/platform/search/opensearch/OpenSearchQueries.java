package org.mailfathom.platform.search.opensearch;

import static java.util.stream.Collectors.joining;

import com.google.common.base.CharMatcher;
import com.google.common.collect.Lists;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.lucene.document.LongPoint;
import org.apache.lucene.search.BooleanClause;
import org.apache.lucene.search.BooleanQuery;
import org.apache.lucene.search.FieldExistsQuery;
import org.apache.lucene.search.MatchAllDocsQuery;
import org.apache.lucene.search.MatchNoDocsQuery;
import org.apache.lucene.search.PhraseQuery;
import org.apache.lucene.search.PointRangeQuery;
import org.apache.lucene.search.Query;
import org.apache.lucene.search.TermInSetQuery;
import org.apache.lucene.search.TermQuery;
import org.apache.lucene.util.BytesRef;
import org.apache.lucene.util.BytesRefIterator;
import org.mailfathom.platform.search.index.DocumentStateQuery;
import org.mailfathom.platform.search.index.IndexFields;
import org.mailfathom.platform.search.index.SubstringQuery;

/** Writes the kinds of query that we make in OpenSearch's language. Nothing of a caller's is ever parsed there. */
final class OpenSearchQueries {
    /** Where the index's analyzers split a text. A folded word can hold either. */
    private static final CharMatcher SEPARATORS = CharMatcher.forPredicate(Character::isWhitespace)
            .or(CharMatcher.is('|'))
            .precomputed();

    private static final Set<String> TOKENIZED_FIELDS =
            Set.of(IndexFields.TEXT, IndexFields.FILE_TEXT, IndexFields.STEMS, IndexFields.FILE_STEMS);

    private OpenSearchQueries() {}

    /** OpenSearch reads a dot in a name as a nested object. */
    static String nameOf(String field) {
        return field.replace('.', '_');
    }

    static String tokenOf(String word) {
        return SEPARATORS.replaceFrom(word, '_');
    }

    static Object of(Query query) throws IOException {
        return switch (query) {
            case MatchAllDocsQuery all -> Map.of("match_all", Map.of());
            case MatchNoDocsQuery none -> Map.of("match_none", Map.of());
            case TermQuery one -> term(one.getTerm().field(), one.getTerm().text());
            case TermInSetQuery any ->
                terms(any.getField(), Lists.transform(valuesOf(any), value -> valueIn(any.getField(), value)));
            case FieldExistsQuery vectors -> term(IndexFields.FLAG, vectors.getField());
            case DocumentStateQuery state -> terms(OpenSearchWriter.MARKS, state.marks);
            case PhraseQuery phrase -> phrase(phrase);
            case PointRangeQuery range -> Map.of("range", Map.of(range.getField(), limitsOf(range)));
            case SubstringQuery substring -> Map.of("script", Map.of("script", script(substring)));
            case BooleanQuery several -> bool(several);
            default ->
                throw new IllegalArgumentException(
                        "No translation of " + query.getClass().getSimpleName());
        };
    }

    static Object term(String field, String value) {
        return Map.of("term", Map.of(nameOf(field), valueIn(field, value)));
    }

    private static String valueIn(String field, String value) {
        return TOKENIZED_FIELDS.contains(field) ? tokenOf(value) : value;
    }

    /** Translates a query so that every match has the score 0. */
    static Object unscored(Query query) throws IOException {
        return Map.of("bool", Map.of("filter", of(query)));
    }

    private static Object terms(String field, Collection<String> values) {
        return Map.of("terms", Map.of(nameOf(field), values));
    }

    private static List<String> valuesOf(TermInSetQuery query) throws IOException {
        List<String> values = new ArrayList<>();
        BytesRefIterator all = query.getBytesRefIterator();
        for (BytesRef value = all.next(); value != null; value = all.next()) {
            values.add(value.utf8ToString());
        }
        return values;
    }

    private static Object limitsOf(PointRangeQuery range) {
        long lower = LongPoint.decodeDimension(range.getLowerPoint(), 0);
        return Map.of("gte", lower, "lte", LongPoint.decodeDimension(range.getUpperPoint(), 0));
    }

    /** A wildcard would walk the values of every caller. */
    private static Object script(SubstringQuery query) {
        String source = "doc[params.field].size() > 0 && doc[params.field].value.contains(params.fragment)";
        return Map.of("source", source, "params", Map.of("field", query.getField(), "fragment", query.fragment()));
    }

    private static Object phrase(PhraseQuery phrase) throws IOException {
        String words =
                Stream.of(phrase.getTerms()).map(term -> tokenOf(term.text())).collect(joining(" "));
        return words.isEmpty()
                ? of(new MatchNoDocsQuery())
                : Map.of("match_phrase", Map.of(nameOf(phrase.getField()), words));
    }

    /** With nothing but exclusions, Lucene matches nothing, and OpenSearch all the rest. */
    private static Object bool(BooleanQuery query) throws IOException {
        if (query.clauses().stream().allMatch(BooleanClause::isProhibited)) {
            return of(new MatchNoDocsQuery());
        }
        Map<String, List<Object>> clauses = new HashMap<>();
        for (BooleanClause clause : query) {
            String role = switch (clause.occur()) {
                case MUST, FILTER -> "filter";
                case SHOULD -> "should";
                case MUST_NOT -> "must_not";
            };
            clauses.computeIfAbsent(role, unused -> new ArrayList<>()).add(of(clause.query()));
        }
        return Map.of("bool", clauses);
    }
}
