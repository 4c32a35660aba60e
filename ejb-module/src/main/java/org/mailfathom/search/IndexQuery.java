package org.mailfathom.search;

import static java.util.stream.Collectors.toSet;

import com.google.common.base.Suppliers;
import com.google.common.collect.Collections2;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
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
import org.jspecify.annotations.Nullable;
import org.mailfathom.imap.FolderRole;
import org.mailfathom.kernel.Days;
import org.mailfathom.kernel.Refusal;
import org.mailfathom.kernel.Texts;
import org.mailfathom.mailbox.Folder;
import org.mailfathom.query.Category;
import org.mailfathom.query.Criterion;
import org.mailfathom.query.Criterion.Operator;
import org.mailfathom.query.Quantities;
import org.mailfathom.query.Words;
import org.mailfathom.rules.RuleBook;
import org.mailfathom.search.EmailDocument.Party;

/** Turns one call's query and filters into a Lucene query that cannot reach beyond the call's scope. */
final class IndexQuery {
    private static final String ANYWHERE = "anywhere";

    private final Scope scope;
    private final Set<String> ownAddresses;
    private final ZonedDateTime now;
    private final Supplier<LastWords> lastWords;
    private final Supplier<CategoryQuery> categories;
    private @Nullable String unknownFolder;
    private final Set<String> warnings = new LinkedHashSet<>();

    IndexQuery(Scope scope, Set<String> ownAddresses, ZonedDateTime now, IndexView view, RuleBook rules) {
        this.scope = scope;
        this.categories = Suppliers.memoize(() -> new CategoryQuery(Maps.toMap(scope.accountIds(), rules::pins)));
        this.ownAddresses = ownAddresses;
        this.now = now;
        this.lastWords = Suppliers.memoize(() -> {
            List<Folder> conversing = scope.tree()
                    .where(folder -> folder.isShown() && !scope.tree().discards(folder));
            // Gmail keeps drafts in All Mail too.
            Query said = new BooleanQuery.Builder()
                    .add(within(scope, conversing), Occur.FILTER)
                    .add(
                            StandingQuery.inFolders(scope.tree().where(folder -> folder.role() == FolderRole.DRAFTS)),
                            Occur.MUST_NOT)
                    .build();
            try {
                return LastWords.among(view, said, ownAddresses);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    /** The mail in these folders. Hidden wins at once, even while the index has yet to drop what was just hidden. */
    static Query within(Scope scope, List<Folder> folders) {
        return new BooleanQuery.Builder()
                .add(inAccounts(scope.accountIds()), Occur.FILTER)
                .add(StandingQuery.inFolders(folders), Occur.FILTER)
                .add(withKeys(scope.withdrawn()), Occur.MUST_NOT)
                .build();
    }

    static Query both(Query one, Query other) {
        return new BooleanQuery.Builder()
                .add(one, Occur.FILTER)
                .add(other, Occur.FILTER)
                .build();
    }

    static Query withKeys(Collection<Long> keys) {
        return anyTerm(EmailDocument.KEY, Collections2.transform(keys, String::valueOf));
    }

    static Query inAccounts(Collection<String> accountIds) {
        return accountIds.size() == 1
                ? term(EmailDocument.ACCOUNT, Iterables.getOnlyElement(accountIds))
                : anyTerm(EmailDocument.ACCOUNT, accountIds);
    }

    /** In the mail or in one of its files. */
    static Query withPhrase(List<String> words) {
        return anyOf(List.of(phrase(EmailDocument.TEXT, words), phrase(EmailDocument.FILE_TEXT, words)));
    }

    static Query withStem(String stem) {
        return anyOf(List.of(term(EmailDocument.STEMS, stem), term(EmailDocument.FILE_STEMS, stem)));
    }

    Query of(Criterion criterion, Filters filters) {
        var query = new BooleanQuery.Builder()
                .add(of(criterion), Occur.FILTER)
                .add(within(scope, folders(criterion, filters)), Occur.FILTER);
        if (filters.senderAddress() instanceof String sender) {
            query.add(term(Party.FROM.addresses(), address("senderAddress", sender)), Occur.FILTER);
        }
        if (filters.recipientAddress() instanceof String recipient) {
            String address = address("recipientAddress", recipient);
            query.add(
                    anyOf(List.of(term(Party.TO.addresses(), address), term(Party.CC.addresses(), address))),
                    Occur.FILTER);
        }
        if (filters.subjectFragment() instanceof String fragment) {
            query.add(new SubjectQuery(Texts.caseless(fragment)), Occur.FILTER);
        }
        if (filters.keyword() instanceof String keyword) {
            query.add(StandingQuery.withKeyword(keyword), Occur.FILTER);
        }
        requireFlag(query, StandingQuery.SEEN, filters.isRemotelySeen());
        requireFlag(query, StandingQuery.FLAGGED, filters.isRemotelyFlagged());
        requireFlag(query, term(EmailDocument.FLAG, EmailDocument.HAS_ATTACHMENT), filters.hasAttachments());
        Optional<Instant> from = Optional.ofNullable(filters.receivedOnOrAfter())
                .map(text -> Days.time("receivedOnOrAfter", text, now.getZone()));
        Optional<Instant> before = Optional.ofNullable(filters.receivedBefore())
                .map(text -> Days.time("receivedBefore", text, now.getZone()));
        if (from.isPresent() && before.isPresent() && !from.get().isBefore(before.get())) {
            throw Refusal.invalidArgument(
                    "receivedBefore must be later than receivedOnOrAfter. For one day, give the next day as its end.");
        }
        from.ifPresent(time -> query.add(since(time), Occur.FILTER));
        before.ifPresent(time -> query.add(until(time), Occur.FILTER));
        return query.build();
    }

    Set<String> warnings() {
        return warnings;
    }

    /** The warning, if an {@code in:} names no folder. */
    Optional<String> unknownFolder() {
        return Optional.ofNullable(unknownFolder);
    }

    /** The ids of the folders that the filters or the query ask for by name. */
    Set<Long> namedFolders(Criterion criterion, Filters filters) {
        return (Scope.isEmpty(filters.folders())
                        ? foldersSought(criterion)
                                .filter(value -> !value.equalsIgnoreCase(ANYWHERE))
                                .flatMap(value -> foldersCalled(value).stream())
                        : scope.folders().stream())
                .map(Folder::id)
                .collect(toSet());
    }

    Query inCategory(Category category) {
        return categories.get().of(category);
    }

    private static Stream<String> foldersSought(Criterion criterion) {
        return criterion
                .sought()
                .flatMap(leaf -> leaf instanceof Criterion.Test(Operator operator, String value)
                                && (operator == Operator.IN || operator == Operator.LABEL)
                        ? Stream.of(value)
                        : Stream.empty());
    }

    /** Junk and trash are left out unless they are named or included. */
    private List<Folder> folders(Criterion criterion, Filters filters) {
        if (!Scope.isEmpty(filters.folders()) || Boolean.TRUE.equals(filters.includeJunkMail())) {
            return scope.folders();
        }
        // Most spam lies in Junk.
        Stream<String> junk = criterion
                .sought()
                .filter(leaf -> leaf instanceof Criterion.Test(Operator operator, String value)
                        && operator == Operator.IS
                        && value.equalsIgnoreCase("spam"))
                .map(unused -> "junk");
        Set<Folder> named = Stream.concat(foldersSought(criterion), junk)
                .flatMap(value -> foldersCalled(value).stream())
                .collect(toSet());
        return scope.folders().stream()
                .filter(folder -> named.contains(folder) || !scope.tree().discards(folder))
                .toList();
    }

    private Query of(Criterion criterion) {
        return switch (criterion) {
            case Criterion.All(List<Criterion> parts) -> {
                var all = new BooleanQuery.Builder().add(new MatchAllDocsQuery(), Occur.FILTER);
                parts.forEach(part -> all.add(
                        of(part instanceof Criterion.Not not ? not.part() : part),
                        part instanceof Criterion.Not ? Occur.MUST_NOT : Occur.MUST));
                yield all.build();
            }
            case Criterion.Any(List<Criterion> parts) ->
                anyOf(parts.stream().map(this::of).toList());
            case Criterion.Not not -> of(new Criterion.All(List.of(not)));
            case Criterion.Text text -> withPhrase(text.words());
            case Criterion.Stem(String stem) -> withStem(stem);
            case Criterion.Test test -> test(test);
        };
    }

    private Query test(Criterion.Test test) {
        String name = test.operator().word() + ":";
        String value = test.value();
        return switch (test.operator()) {
            case FROM -> party(Party.FROM, test);
            case TO -> party(Party.TO, test);
            case CC -> party(Party.CC, test);
            case SUBJECT -> phrase(EmailDocument.SUBJECT, Words.of(value));
            case FILENAME -> phrase(EmailDocument.FILE_NAME, Words.of(value));
            case LIST -> phrase(EmailDocument.LIST, Words.of(value));
            case CATEGORY -> inCategory(Category.named(value).orElseThrow());
            case IN -> StandingQuery.inFolders(knownFolders(name, value, ""));
            case LABEL ->
                anyOf(List.of(
                        StandingQuery.inFolders(knownFolders(name, value, " It was looked for as a keyword.")),
                        StandingQuery.withKeyword(value)));
            case IS -> state(Texts.caseless(value));
            case HAS -> term(EmailDocument.FLAG, EmailDocument.HAS_ATTACHMENT);
            case AFTER -> since(Days.time(name, value, now.getZone()));
            case BEFORE -> until(Days.time(name, value, now.getZone()));
            case NEWER_THAN -> since(Quantities.ago(name, value, now));
            case OLDER_THAN -> until(Quantities.ago(name, value, now));
            case LARGER ->
                LongPoint.newRangeQuery(EmailDocument.SIZE, Quantities.bytes(name, value) + 1, Long.MAX_VALUE);
            case SMALLER ->
                LongPoint.newRangeQuery(EmailDocument.SIZE, Long.MIN_VALUE, Quantities.bytes(name, value) - 1);
        };
    }

    private Query state(String state) {
        return switch (state) {
            case "read" -> StandingQuery.SEEN;
            case "unread" -> of(new Criterion.Not(new Criterion.Test(Operator.IS, "read")));
            case "spam" -> term(EmailDocument.FLAG, EmailDocument.IS_SPAM);
            // An import marks what was answered, and may lack the reply itself.
            case "unanswered" ->
                new BooleanQuery.Builder()
                        .add(withKeys(lastWords.get().theirs()), Occur.FILTER)
                        .add(StandingQuery.withKeyword("$Answered"), Occur.MUST_NOT)
                        .build();
            case "awaiting-reply" -> withKeys(lastWords.get().mine());
            default -> StandingQuery.FLAGGED;
        };
    }

    private Query party(Party party, Criterion.Test test) {
        if (test.party().equals("me")) {
            return anyTerm(party.addresses(), ownAddresses);
        }
        Query whole = term(party.addresses(), test.party());
        return test.wholeAddress().isPresent()
                ? whole
                : anyOf(List.of(phrase(party.words(), Words.of(test.value())), whole));
    }

    private List<Folder> knownFolders(String name, String value, String otherwise) {
        List<Folder> found = foldersCalled(value);
        if (found.isEmpty()) {
            String warning = name + Texts.abbreviated(value, 40) + " names no folder." + otherwise;
            warnings.add(warning);
            unknownFolder = otherwise.isEmpty() ? warning : unknownFolder;
        }
        return found;
    }

    /** Gmail also takes a role's word, and writes a dash for each space and slash of a label. */
    private List<Folder> foldersCalled(String value) {
        String word = Texts.caseless(value);
        if (word.equals(ANYWHERE)) {
            return scope.tree().where(Folder::isShown);
        }
        String role = switch (word) {
            case "spam" -> "junk";
            case "bin" -> "trash";
            case "draft" -> "drafts";
            default -> word;
        };
        List<Folder> found = Stream.concat(scope.named(value).stream(), scope.named("role:" + role).stream())
                .toList();
        // What a default search leaves out with the trash is found with it.
        Set<Folder> bins = found.stream()
                .filter(folder -> folder.role() instanceof FolderRole its && its.discards())
                .collect(toSet());
        if (!bins.isEmpty()) {
            return scope.tree()
                    .where(folder ->
                            folder.isShown() && scope.tree().lineOf(folder).anyMatch(bins::contains));
        }
        return found.isEmpty()
                ? scope.tree()
                        .where(folder -> folder.isShown()
                                && Texts.caseless(folder.path())
                                        .replaceAll("[ /]", "-")
                                        .equals(word))
                : found;
    }

    private static String address(String name, String text) {
        if (!text.strip().matches("[^<>]*@[^\\s<>]+")) {
            throw Refusal.invalidArgument(name
                    + " takes one bare address, such as ann@example.org. For a name, use from: or to: in queryText.");
        }
        return Texts.caseless(text.strip());
    }

    private static void requireFlag(BooleanQuery.Builder query, Query flag, @Nullable Boolean set) {
        if (set != null) {
            query.add(flag, set ? Occur.FILTER : Occur.MUST_NOT);
        }
    }

    private static Query since(Instant time) {
        return LongPoint.newRangeQuery(EmailDocument.RECEIVED, time.toEpochMilli(), Long.MAX_VALUE);
    }

    private static Query until(Instant time) {
        return LongPoint.newRangeQuery(EmailDocument.RECEIVED, Long.MIN_VALUE, time.toEpochMilli() - 1);
    }

    private static Query phrase(String field, List<String> words) {
        return new PhraseQuery(field, words.toArray(String[]::new));
    }

    private static Query term(String field, String value) {
        return new TermQuery(new Term(field, value));
    }

    static Query anyTerm(String field, Collection<String> values) {
        return new TermInSetQuery(field, values.stream().map(BytesRef::new).toList());
    }

    private static Query anyOf(List<Query> queries) {
        var any = new BooleanQuery.Builder();
        queries.forEach(query -> any.add(query, Occur.SHOULD));
        return any.build();
    }
}
