package org.mailfathom.mail.config;

import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.mailfathom.mail.ToolCategories;
import org.mailfathom.platform.config.AppSettings;
import org.mailfathom.platform.config.LiveSettings;
import org.mailfathom.platform.config.ResourceKind;
import org.mailfathom.platform.config.ScopedResource;
import org.mailfathom.platform.config.Settings;
import org.mailfathom.platform.core.Refusal;

/**
 * Mail's part of the configuration.
 *
 * @param canAnswer a chat model is configured, which {@code ask_mail} needs
 */
public record MailSettings(
        List<AccountSettings> accounts,
        List<RuleDefinition> rules,
        SpamSettings spam,
        @Nullable InetSocketAddress dnsServer,
        SyncSettings sync,
        boolean canAnswer)
        implements AppSettings {
    /** The key of mail accounts as a kind of resource. */
    public static final String ACCOUNTS = "accounts";

    static final ResourceKind ACCOUNT_KIND = new ResourceKind("mail", ACCOUNTS, "account", "an account", true);

    /** As the file is now. */
    public static MailSettings of(Settings settings) {
        return of(settings.live());
    }

    public static MailSettings of(LiveSettings liveSettings) {
        return liveSettings.app(MailSettings.class);
    }

    /** The accounts of the companies that have mail on. The others are not mirrored, and have not been removed either. */
    public static List<AccountSettings> accountsInUse(LiveSettings live) {
        Set<String> ids = Set.copyOf(live.scope().ids(ACCOUNTS));
        return of(live).accounts.stream()
                .filter(account -> ids.contains(account.id()))
                .toList();
    }

    /** The ids of the accounts of the companies that have mail off. */
    public static List<String> accountIdsSwitchedOff(LiveSettings live) {
        Set<String> inUse = Set.copyOf(live.scope().ids(ACCOUNTS));
        return of(live).accountIds().stream().filter(id -> !inUse.contains(id)).toList();
    }

    public List<String> accountIds() {
        return accounts.stream().map(AccountSettings::id).toList();
    }

    /** The ids of a member's own accounts, and of those that are shared with them. */
    public List<String> accountsOf(String member) {
        return accounts.stream()
                .filter(account -> account.isOpenTo(member))
                .map(AccountSettings::id)
                .toList();
    }

    /** Refuses with not_found if the account has left the configuration since the call began. */
    public AccountSettings account(String id) {
        return findAccount(id)
                .orElseThrow(() -> Refusal.notFound("No such account. Use an accountId from list_accounts."));
    }

    public Optional<AccountSettings> findAccount(String id) {
        return accounts.stream().filter(account -> account.id().equals(id)).findAny();
    }

    public boolean keepsDeleted(String accountId) {
        return findAccount(accountId).filter(AccountSettings::keepDeleted).isPresent();
    }

    @Override
    public List<ScopedResource> resources() {
        return accounts.stream()
                .map(account -> new ScopedResource(
                        ACCOUNT_KIND, account.id(), account.address(), account.member(), account.sharedWith()))
                .toList();
    }

    @Override
    public List<?> storedParts() {
        return accounts;
    }

    @Override
    public Map<String, ?> fixedParts() {
        return Map.of("sync", sync);
    }

    @Override
    public Map<String, String> withheldToolCategories() {
        return canAnswer ? Map.of() : Map.of(ToolCategories.ANSWERING, "a chat model");
    }
}
