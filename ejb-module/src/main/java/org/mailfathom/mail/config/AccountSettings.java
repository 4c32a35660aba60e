package org.mailfathom.mail.config;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.mailfathom.platform.config.Home;
import org.mailfathom.platform.config.MemberSettings;
import org.mailfathom.platform.config.YamlSection;
import org.mailfathom.platform.config.YamlValue;
import org.mailfathom.platform.core.Texts;

/**
 * The settings of one mail account.
 *
 * @param source absent for a local account, which holds imported mail and takes no change
 * @param earliestDate older mail is not downloaded
 * @param dailyDownloadBytes absent: the provider's default; 0: no limit
 * @param keepDeleted mail that the server deletes stays in the mirror
 * @param authenticationServers whose Authentication-Results headers count; empty: the provider's default
 */
public record AccountSettings(
        String id,
        String address,
        @Nullable String displayName,
        List<String> aliases,
        String member,
        List<String> sharedWith,
        @Nullable MailServerSettings source,
        @Nullable MailServerSettings smtp,
        @Nullable MailOAuthSettings oauth,
        List<String> excludedFolders,
        List<String> hiddenFolders,
        List<String> includedFolders,
        @Nullable LocalDate earliestDate,
        @Nullable Long dailyDownloadBytes,
        boolean keepDeleted,
        List<String> authenticationServers,
        ContactCollectionSettings collection,
        SendingSettings sending) {

    public static final Pattern ADDRESS = Pattern.compile("[^\\s@<>,;\\p{Cntrl}]{1,64}@[^\\s@<>,;\\p{Cntrl}]{1,255}");

    static AccountSettings read(YamlSection account, List<MemberSettings> members, SendingSettings sending, Home home) {
        account.allow(
                "id",
                "address",
                "displayName",
                "aliases",
                "member",
                "sharedWith",
                "local",
                "imap",
                "smtp",
                "oauth",
                "trustedCertificate",
                "folders",
                "earliestDate",
                "dailyDownloadLimit",
                "keepDeleted",
                "authenticationServers",
                "contacts",
                "sending",
                "inherit");
        String id = account.required("id").name();
        boolean local = account.flag("local", false);
        for (String key : local ? List.of("imap", "smtp", "oauth") : List.<String>of()) {
            if (account.optional(key).isPresent()) {
                throw account.required(key)
                        .fault(
                                "does not go with local: true, which is for imported mail. Give that an account of its own");
            }
        }
        // RFC 2606 keeps .invalid from ever being somebody's.
        String address =
                local && !account.has("address") ? id + "@local.invalid" : address(account.required("address"));
        Optional<MailOAuthSettings> oauth =
                account.optional("oauth").map(block -> MailOAuthSettings.read(block.section(), home));
        Optional<MailOAuthSettings.Provider> provider = oauth.map(MailOAuthSettings::provider);
        Optional<YamlValue> certificate = account.optional("trustedCertificate");
        YamlSection folders = account.section("folders").allow("exclude", "hidden", "include");
        MemberSettings owner =
                account.optional("member").map(name -> name.member(members)).orElse(members.getFirst());
        return new AccountSettings(
                id,
                address,
                account.text("displayName"),
                account.list("aliases").stream().map(AccountSettings::address).toList(),
                owner.name(),
                account.list("sharedWith").stream()
                        .map(name -> name.colleagueOf(owner, members).name())
                        .toList(),
                local
                        ? null
                        : MailServerSettings.read(
                                oauth.isPresent()
                                        ? account.section("imap")
                                        : account.required("imap").section(),
                                MailServerSettings.Protocol.IMAP,
                                address,
                                certificate,
                                provider,
                                home),
                account.optional("smtp")
                        .map(smtp -> MailServerSettings.read(
                                smtp.section(), MailServerSettings.Protocol.SMTP, address, certificate, provider, home))
                        .orElse(null),
                oauth.orElse(null),
                folderNames(folders, "exclude"),
                folderNames(folders, "hidden"),
                folderNames(folders, "include"),
                account.optional("earliestDate").map(YamlValue::date).orElse(null),
                account.optional("dailyDownloadLimit").map(YamlValue::bytes).orElse(null),
                account.flag("keepDeleted", false),
                account.list("authenticationServers").stream()
                        .map(name -> Texts.caseless(name.text()))
                        .toList(),
                ContactCollectionSettings.read(account.section("contacts")),
                sending.with(account.section("sending")));
    }

    /** Returns the ids under a section's {@code accounts}, or all ids if it has no such key. */
    public static List<String> namedIn(YamlSection section, List<String> ids) {
        return section.restriction("accounts")
                .map(named -> named.stream()
                        .map(id -> id.oneOf(ids, "an account"))
                        .distinct()
                        .toList())
                .orElse(ids);
    }

    public boolean isOpenTo(String name) {
        return member.equals(name) || sharedWith.contains(name);
    }

    public boolean isLocal() {
        return source == null;
    }

    /** Call this only for an account that is not local. */
    public MailServerSettings imap() {
        return requireNonNull(source);
    }

    /** The address and its aliases, in the form in which addresses are compared. */
    public Set<String> ownAddresses() {
        return Stream.concat(Stream.of(address), aliases.stream())
                .map(Texts::addressKey)
                .collect(toSet());
    }

    private static List<String> folderNames(YamlSection folders, String key) {
        return folders.restriction(key).orElse(List.of()).stream()
                .map(YamlValue::text)
                .toList();
    }

    private static String address(YamlValue value) {
        if (!ADDRESS.matcher(value.text()).matches()) {
            throw value.refused("is not a bare mail address, such as ann@example.org");
        }
        return value.text();
    }
}
