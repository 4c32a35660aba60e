package org.mailfathom.mail.rules;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import jakarta.ejb.Stateless;
import jakarta.ejb.TransactionAttribute;
import jakarta.ejb.TransactionAttributeType;
import jakarta.inject.Inject;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.mailfathom.mail.EmailId;
import org.mailfathom.mail.MailPermissions;
import org.mailfathom.mail.config.MailScope;
import org.mailfathom.mail.config.MailSettings;
import org.mailfathom.mail.config.RuleDefinition;
import org.mailfathom.mail.mailbox.EmailSummary;
import org.mailfathom.mail.organize.MoveActionKind;
import org.mailfathom.mail.search.EmailFilters;
import org.mailfathom.mail.search.MatchingEmailFinder;
import org.mailfathom.mail.search.MirrorFreshness;
import org.mailfathom.platform.access.Caller;
import org.mailfathom.platform.access.Requires;
import org.mailfathom.platform.actions.ActionEngine;
import org.mailfathom.platform.actions.ActionReport;
import org.mailfathom.platform.config.Settings;
import org.mailfathom.platform.core.OffsetPage;
import org.mailfathom.platform.core.Refusal;
import org.mailfathom.platform.core.Texts;
import org.mailfathom.platform.database.Database;
import org.mailfathom.platform.database.ServerKey;

/** Lets a credential list, try, save and delete its own rules. */
@Stateless
public class MailRules {
    private static final int MAX_MATCHES_SHOWN = 30;

    /** {@code problem} says why the rule cannot do all that it asks for. */
    public record Listed(
            @JsonUnwrapped RuleDefinition rule, @Nullable String problem, List<Matched> history) {}

    /** Each of the actions can be undone. */
    public record Matched(
            EmailId storedEmailId,
            Instant matchedAt,
            List<String> actionIds,
            @Nullable String notMoved) {}

    public record Page(List<Listed> rules, @Nullable String nextCursor) {}

    /** What a rule matches among the stored mail. */
    public record DryRun(
            boolean dryRun,
            int count,
            List<EmailSummary> examples,
            MirrorFreshness freshness,
            List<String> warnings,
            String notice) {}

    @Inject
    Settings settings;

    @Inject
    Database database;

    @Inject
    ActionEngine actions;

    @Inject
    RuleRepository rules;

    @Inject
    RuleEditActionKind kind;

    @Inject
    MoveActionKind moves;

    @Inject
    MatchingEmailFinder finder;

    @Inject
    ServerKey serverKey;

    /** Lists all in their order; or one by its name, with its last matches. */
    @Requires(MailPermissions.RULES_READ)
    public Page list(@Nullable String name, @Nullable String cursor) {
        if (name != null) {
            MailRule rule = findOwn(name).orElseThrow(MailRules::notFound);
            return new Page(List.of(new Listed(rule.settings(), problemOf(rule), historyOf(rule))), null);
        }
        List<Listed> all = rules.savedBy(Caller.credential().requester()).stream()
                .map(rule -> new Listed(rule.settings(), problemOf(rule), List.of()))
                .toList();
        var page = OffsetPage.of(all, serverKey.cipher(), "rules", cursor);
        return new Page(page.items(), page.nextCursor());
    }

    /**
     * Replaces the credential's rule of that name. With no accounts, the rule is for all that have a mail server. It runs in no
     * transaction, because it tries the query on the index.
     */
    @Requires(MailPermissions.RULES_WRITE)
    @TransactionAttribute(TransactionAttributeType.NOT_SUPPORTED)
    public ActionReport save(RuleDefinition asked) {
        RuleDefinition rule = checked(asked);
        matchesOf(rule);
        rules.checkCanSave(Caller.credential().requester(), rule.name());
        var change = new RuleEditActionKind.Change(
                rule.name(), findOwn(rule.name()).map(MailRule::settings).orElse(null), rule, null);
        return actions.applyOrHold(kind.propose(change).needing(rule.requiredPermissions()));
    }

    /** Runs in no transaction, because it waits for the index. */
    @Requires(MailPermissions.RULES_WRITE)
    @TransactionAttribute(TransactionAttributeType.NOT_SUPPORTED)
    public DryRun tryOut(RuleDefinition asked) {
        MatchingEmailFinder.Found found = matchesOf(checked(asked));
        return new DryRun(
                true, found.count(), found.examples(), found.freshness(), found.warnings(), EmailSummary.UNTRUSTED);
    }

    @Requires(MailPermissions.RULES_WRITE)
    public ActionReport delete(String name) {
        MailRule rule = findOwn(name).orElseThrow(MailRules::notFound);
        return actions.applyOrHold(kind.propose(
                new RuleEditActionKind.Change(rule.name(), rule.settings(), null, null), MailPermissions.RULES_WRITE));
    }

    private RuleDefinition checked(RuleDefinition asked) {
        asked.requiredPermissions().forEach(Caller.credential()::require);
        asked.checked();
        MailSettings mail = MailSettings.of(settings);
        MailScope scope = MailScope.ofCaller().stillIn(mail);
        Predicate<String> fits = id -> !asked.changesMail() || !mail.account(id).isLocal();
        List<String> accounts = asked.accounts().isEmpty()
                ? scope.accounts().stream().filter(fits).toList()
                : asked.accounts().stream().map(scope::account).distinct().toList();
        if (accounts.isEmpty() || !accounts.stream().allMatch(fits)) {
            throw Refusal.of(
                    Refusal.Code.CONFLICT, "A rule is for accounts that have a mail server. Name some in accounts.");
        }
        Optional.ofNullable(asked.folder())
                .ifPresent(folder -> accounts.forEach(account -> moves.destination(account, folder)));
        return asked.forAccounts(accounts);
    }

    private MatchingEmailFinder.Found matchesOf(RuleDefinition rule) {
        return finder.all(rule.queryText(), EmailFilters.within(rule.accounts(), null), 0);
    }

    private Optional<MailRule> findOwn(String name) {
        return rules.savedBy(Caller.credential().requester()).stream()
                .filter(rule -> Texts.caseless(rule.name()).equals(Texts.caseless(name)))
                .findAny();
    }

    private @Nullable String problemOf(MailRule rule) {
        return rule.stopped()
                ? "It has stopped: this credential lost a permission or an account that it needs. Save it again to revive it."
                : moves.obstacleTo(rule.settings().folder(), rule.settings().accounts())
                        .orElse(null);
    }

    private List<Matched> historyOf(MailRule rule) {
        return database
                .call(transaction -> new RuleHistory(transaction)
                        .latestOf(rule, MailScope.ofCaller().accounts(), MAX_MATCHES_SHOWN))
                .stream()
                .map(match -> new Matched(
                        match.email(),
                        match.evaluatedAt(),
                        match.actions().stream()
                                .map(RuleHistory.RequestedChange::mutationRecord)
                                .filter(Objects::nonNull)
                                .toList(),
                        match.actions().stream()
                                .map(RuleHistory.RequestedChange::failureReason)
                                .filter(Objects::nonNull)
                                .findAny()
                                .orElse(null)))
                .toList();
    }

    private static Refusal notFound() {
        return Refusal.notFound("No such rule. Use a name from list_rules.");
    }
}
