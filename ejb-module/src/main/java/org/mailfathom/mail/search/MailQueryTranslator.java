package org.mailfathom.mail.search;

import static java.util.stream.Collectors.toSet;
import static org.mailfathom.platform.search.index.IndexQueries.anyOf;
import static org.mailfathom.platform.search.index.IndexQueries.anyTerm;
import static org.mailfathom.platform.search.index.IndexQueries.phrase;
import static org.mailfathom.platform.search.index.IndexQueries.term;
import static org.mailfathom.platform.search.index.IndexQueries.withFlag;
import static org.mailfathom.platform.search.index.IndexQueries.withKeys;
import static org.mailfathom.platform.search.index.IndexQueries.without;

import com.google.common.base.Suppliers;
import com.google.common.collect.Maps;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.lucene.document.LongPoint;
import org.apache.lucene.search.BooleanClause.Occur;
import org.apache.lucene.search.BooleanQuery;
import org.apache.lucene.search.MatchAllDocsQuery;
import org.apache.lucene.search.Query;
import org.jspecify.annotations.Nullable;
import org.mailfathom.mail.folders.Folder;
import org.mailfathom.mail.folders.FolderTree;
import org.mailfathom.mail.imap.FolderRole;
import org.mailfathom.mail.query.EmailCategory;
import org.mailfathom.mail.query.MailQueryOperator;
import org.mailfathom.mail.search.EmailDocument.Party;
import org.mailfathom.platform.core.DateInputParser;
import org.mailfathom.platform.core.Refusal;
import org.mailfathom.platform.core.Texts;
import org.mailfathom.platform.search.index.IndexQueries;
import org.mailfathom.platform.search.index.SearchIndexReader;
import org.mailfathom.platform.search.index.SubstringQuery;
import org.mailfathom.platform.search.query.QuantityParser;
import org.mailfathom.platform.search.query.SearchQueryNode;

/** Turns one call's query and filters into a Lucene query that cannot reach beyond the call's scope. */
final class MailQueryTranslator {
    private static final String ANYWHERE = "anywhere";

    private final MailSearchScope scope;
    private final Set<String> ownAddresses;
    private final ZonedDateTime now;
    private final Supplier<LastEmailPerConversation> replyStates;
    private final Supplier<CategoryQuery> categories;
    private @Nullable String unknownFolder;
    private final Set<String> warnings = new LinkedHashSet<>();

    MailQueryTranslator(
            MailSearchScope scope,
            Set<String> ownAddresses,
            ZonedDateTime now,
            SearchIndexReader reader,
            CategoryPins rules) {
        this.scope = scope;
        this.categories = Suppliers.memoize(() -> new CategoryQuery(Maps.toMap(scope.accountIds(), rules::pins)));
        this.ownAddresses = ownAddresses;
        this.now = now;
        this.replyStates = Suppliers.memoize(() -> readReplyStates(reader));
    }

    Query of(SearchQueryNode node, EmailFilters filters) {
        var query = new BooleanQuery.Builder()
                .add(of(node), Occur.FILTER)
                .add(scope.within(folders(node, filters)), Occur.FILTER);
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
            query.add(new SubstringQuery(EmailDocument.WHOLE_SUBJECT, Texts.caseless(fragment)), Occur.FILTER);
        }
        if (filters.keyword() instanceof String keyword) {
            query.add(EmailDocumentState.withKeyword(keyword), Occur.FILTER);
        }
        requireFlag(query, EmailDocumentState.SEEN, filters.isRemotelySeen());
        requireFlag(query, EmailDocumentState.FLAGGED, filters.isRemotelyFlagged());
        requireFlag(query, withFlag(EmailDocument.HAS_ATTACHMENT), filters.hasAttachments());
        Optional<Instant> from = Optional.ofNullable(filters.receivedOnOrAfter())
                .map(text -> DateInputParser.parseInstant("receivedOnOrAfter", text, now.getZone()));
        Optional<Instant> before = Optional.ofNullable(filters.receivedBefore())
                .map(text -> DateInputParser.parseInstant("receivedBefore", text, now.getZone()));
        if (from.isPresent() && before.isPresent() && !from.get().isBefore(before.get())) {
            throw Refusal.invalidArgument(
                    "receivedBefore must be later than receivedOnOrAfter. For one day, give the next day as its end.");
        }
        from.ifPresent(time -> query.add(IndexQueries.since(time), Occur.FILTER));
        before.ifPresent(time -> query.add(IndexQueries.before(time), Occur.FILTER));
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
    Set<Long> namedFolders(SearchQueryNode node, EmailFilters filters) {
        return (MailSearchScope.isEmpty(filters.folders())
                        ? foldersSought(node)
                                .filter(value -> !value.equalsIgnoreCase(ANYWHERE))
                                .flatMap(value -> foldersCalled(value).stream())
                        : scope.folders().stream())
                .map(Folder::id)
                .collect(toSet());
    }

    Query inCategory(EmailCategory category) {
        return categories.get().of(category);
    }

    private static Stream<String> foldersSought(SearchQueryNode node) {
        return Stream.concat(valuesOf(MailQueryOperator.IN, node), valuesOf(MailQueryOperator.LABEL, node));
    }

    /** What a query asks for with an operator, and does not exclude. */
    private static Stream<String> valuesOf(MailQueryOperator operator, SearchQueryNode node) {
        return node.positiveLeaves()
                .flatMap(leaf -> leaf instanceof SearchQueryNode.Condition condition && condition.operator() == operator
                        ? Stream.of(condition.value())
                        : Stream.empty());
    }

    private LastEmailPerConversation readReplyStates(SearchIndexReader reader) {
        FolderTree tree = scope.tree();
        Query kept = scope.within(tree.where(folder -> folder.isReadable() && !tree.isJunkOrTrash(folder)));
        // Gmail keeps drafts in All Mail too.
        Query drafts = EmailDocumentState.inFolders(tree.where(folder -> folder.role() == FolderRole.DRAFTS));
        try {
            return LastEmailPerConversation.among(reader, without(kept, drafts), ownAddresses);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Junk and trash are left out unless they are named or included. */
    private List<Folder> folders(SearchQueryNode node, EmailFilters filters) {
        if (!MailSearchScope.isEmpty(filters.folders()) || Boolean.TRUE.equals(filters.includeJunkMail())) {
            return scope.folders();
        }
        // Most spam lies in Junk.
        Stream<String> junk = valuesOf(MailQueryOperator.IS, node)
                .filter("spam"::equalsIgnoreCase)
                .map(unused -> "junk");
        Set<Folder> named = Stream.concat(foldersSought(node), junk)
                .flatMap(value -> foldersCalled(value).stream())
                .collect(toSet());
        return scope.folders().stream()
                .filter(folder -> named.contains(folder) || !scope.tree().isJunkOrTrash(folder))
                .toList();
    }

    private Query of(SearchQueryNode node) {
        return IndexQueries.of(node, now, condition -> of((MailQueryOperator) condition.operator(), condition.value()));
    }

    private Query of(MailQueryOperator operator, String value) {
        String name = operator.word() + ":";
        return switch (operator) {
            case FROM -> party(Party.FROM, value);
            case TO -> party(Party.TO, value);
            case CC -> party(Party.CC, value);
            case BCC -> party(Party.BCC, value);
            case SUBJECT -> phrase(EmailDocument.SUBJECT, value);
            case FILENAME -> phrase(EmailDocument.FILE_NAME, value);
            case LIST -> phrase(EmailDocument.LIST, value);
            case CATEGORY -> inCategory(EmailCategory.named(value).orElseThrow());
            case IN -> EmailDocumentState.inFolders(knownFolders(name, value, ""));
            case LABEL ->
                anyOf(List.of(
                        EmailDocumentState.inFolders(knownFolders(name, value, " It was looked for as a keyword.")),
                        EmailDocumentState.withKeyword(value)));
            case IS -> state(Texts.caseless(value));
            case HAS -> withFlag(EmailDocument.HAS_ATTACHMENT);
            case LARGER ->
                LongPoint.newRangeQuery(EmailDocument.SIZE, QuantityParser.bytes(name, value) + 1, Long.MAX_VALUE);
            case SMALLER ->
                LongPoint.newRangeQuery(EmailDocument.SIZE, Long.MIN_VALUE, QuantityParser.bytes(name, value) - 1);
        };
    }

    private Query state(String state) {
        return switch (state) {
            case "read" -> EmailDocumentState.SEEN;
            case "unread" -> without(new MatchAllDocsQuery(), EmailDocumentState.SEEN);
            case "spam" -> withFlag(EmailDocument.IS_SPAM);
            // An import marks what was answered, and may lack the reply itself.
            case "unanswered" ->
                without(withKeys(replyStates.get().theirs()), EmailDocumentState.withKeyword("$Answered"));
            case "awaiting-reply" -> withKeys(replyStates.get().mine());
            default -> EmailDocumentState.FLAGGED;
        };
    }

    private Query party(Party party, String value) {
        if (MailQueryOperator.party(value).equals("me")) {
            return anyTerm(party.addresses(), ownAddresses);
        }
        Query whole = term(party.addresses(), MailQueryOperator.party(value));
        return MailQueryOperator.wholeAddress(value).isPresent()
                ? whole
                : anyOf(List.of(phrase(party.words(), value), whole));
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
            return scope.tree().where(Folder::isReadable);
        }
        String role = switch (word) {
            case "spam" -> "junk";
            case "bin" -> "trash";
            case "draft" -> "drafts";
            default -> word;
        };
        List<Folder> found = Stream.concat(scope.named(value).stream(), scope.named("role:" + role).stream())
                .toList();
        // A default search leaves out the subfolders of junk and trash, so naming the parent finds them too.
        Set<Folder> bins = found.stream()
                .filter(folder -> folder.role() instanceof FolderRole its && its.discards())
                .collect(toSet());
        if (!bins.isEmpty()) {
            return scope.tree()
                    .where(folder -> folder.isReadable()
                            && scope.tree().withAncestors(folder).anyMatch(bins::contains));
        }
        return found.isEmpty()
                ? scope.tree()
                        .where(folder -> folder.isReadable()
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
        return Texts.addressKey(text.strip());
    }

    private static void requireFlag(BooleanQuery.Builder query, Query flag, @Nullable Boolean set) {
        if (set != null) {
            query.add(flag, set ? Occur.FILTER : Occur.MUST_NOT);
        }
    }
}
