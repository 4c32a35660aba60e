package org.mailfathom.mail.search;

import static java.util.stream.Collectors.toMap;

import jakarta.ejb.Stateless;
import jakarta.ejb.TransactionAttribute;
import jakarta.ejb.TransactionAttributeType;
import jakarta.inject.Inject;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.lucene.search.Query;
import org.jspecify.annotations.Nullable;
import org.mailfathom.mail.MailPermissions;
import org.mailfathom.mail.folders.Folder;
import org.mailfathom.mail.mailbox.EmailSummary;
import org.mailfathom.mail.query.EmailCategory;
import org.mailfathom.mail.query.MailQueryParser;
import org.mailfathom.platform.access.Requires;
import org.mailfathom.platform.config.Settings;
import org.mailfathom.platform.core.Json;
import org.mailfathom.platform.core.Refusal;
import org.mailfathom.platform.core.ResultBudget;
import org.mailfathom.platform.core.Texts;
import org.mailfathom.platform.database.ServerKey;
import org.mailfathom.platform.search.index.IndexFields;
import org.mailfathom.platform.search.index.IndexQueries;

/** Counts the emails that match, in all and in groups. It takes no transaction, since it waits for the index. */
@Stateless
@TransactionAttribute(TransactionAttributeType.NOT_SUPPORTED)
public class EmailCounter {
    private static final int GROUPS_PER_PAGE = 100;
    static final Comparator<Group> LARGEST_FIRST =
            Comparator.comparingInt(Group::count).reversed().thenComparing(Group::key);

    public enum GroupBy {
        SENDER,
        DOMAIN,
        LIST,
        FOLDER,
        MONTH,
        CATEGORY
    }

    public record Group(String key, int count, int unread) {}

    /** With more groups than one result holds, {@code groupCount} says how many there are. */
    public record Counted(
            int total,
            List<Group> groups,
            @Nullable Integer groupCount,
            @Nullable String nextCursor,
            MirrorFreshness freshness,
            List<String> warnings,
            @Nullable String notice) {}

    @Inject
    Settings settings;

    @Inject
    MailQueryRunner runner;

    @Inject
    ServerKey serverKey;

    /** Months come newest first, and other groups largest first. Mail with no sender or list is in no such group. */
    @Requires(MailPermissions.MAIL_READ)
    public Counted count(String queryText, EmailFilters filters, @Nullable GroupBy groupBy, @Nullable String cursor) {
        String purpose = Json.of(List.of("count by " + groupBy, queryText, filters));
        Group after = cursor == null
                ? null
                : serverKey.cipher().open(purpose, cursor, Group.class).orElseThrow(Refusal::invalidCursor);
        return runner.run(MailQueryParser.parse(queryText), filters, prepared -> {
            int total = prepared.view().count(prepared.query());
            if (groupBy == null) {
                return new Counted(total, List.of(), null, null, prepared.freshness(), prepared.warnings(), null);
            }
            EmailTally<String> tally = tally(groupBy, prepared);
            Comparator<Group> order =
                    groupBy == GroupBy.MONTH ? Comparator.comparing(Group::key).reversed() : LARGEST_FIRST;
            List<Group> rest = tally.groups()
                    .filter(group -> after == null || order.compare(group, after) > 0)
                    .sorted(order)
                    .toList();
            // The cursor holds a key, which may be a long one.
            List<Group> page = new ResultBudget(prepared.budget().remaining() - 2_000)
                    .take(rest.subList(0, Math.min(rest.size(), GROUPS_PER_PAGE)));
            boolean more = page.size() < rest.size();
            return new Counted(
                    total,
                    page,
                    more || after != null ? tally.keys().size() : null,
                    more ? serverKey.cipher().seal(purpose, page.getLast()) : null,
                    prepared.freshness(),
                    prepared.warnings(),
                    EmailSummary.UNTRUSTED);
        });
    }

    private EmailTally<String> tally(GroupBy groupBy, PreparedMailQuery prepared) throws IOException {
        var tally = new EmailTally<String>();
        if (groupBy == GroupBy.CATEGORY) {
            for (EmailCategory category : EmailCategory.values()) {
                Query query = IndexQueries.both(
                        prepared.query(), prepared.translation().inCategory(category));
                tally.add(prepared.view(), query, IndexFields.STATE, match -> List.of(category.word()));
            }
            return tally;
        }
        Map<Long, String> paths = prepared.scope().folders().stream().collect(toMap(Folder::id, Folder::path));
        String field = switch (groupBy) {
            case SENDER, DOMAIN -> EmailDocument.SENDER;
            case LIST -> EmailDocument.LIST_ID;
            case MONTH -> IndexFields.TIME;
            default -> IndexFields.STATE;
        };
        EmailTally.Keys<String> keys = switch (groupBy) {
            case DOMAIN ->
                match -> match.name(field).map(Texts::domainOf).stream().toList();
            case FOLDER ->
                match -> EmailDocumentState.read(match).folderIds().stream()
                        .map(paths::get)
                        .filter(Objects::nonNull)
                        .distinct()
                        .toList();
            case MONTH -> new MonthKeys(settings.server().timeZone());
            default -> match -> match.name(field).stream().toList();
        };
        tally.add(prepared.view(), prepared.query(), field, keys);
        return tally;
    }
}
