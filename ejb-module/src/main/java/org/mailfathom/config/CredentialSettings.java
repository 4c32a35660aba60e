package org.mailfathom.config;

import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.mailfathom.kernel.Permission;
import org.mailfathom.kernel.Spelling;
import org.mailfathom.kernel.Surface;

/**
 * One entry under {@code authentication}, with its grant resolved.
 *
 * @param accounts the ids of the accounts that it reaches
 */
public record CredentialSettings(
        String name, Secret apiKey, List<Permission> permissions, String member, List<String> accounts) {

    static CredentialSettings read(
            Section entry, Surface surface, List<String> members, List<AccountSettings> accounts, Home home) {
        if (surface == Surface.MCP) {
            entry.allow("name", "apiKey", "permissions", "member", "accounts", "review");
            // Review holds back changes. No tool makes one, so each of its values is met.
            entry.optional("review")
                    .ifPresent(review -> review.oneOf(List.of("irreversible", "all", "none"), "a kind of review"));
        } else {
            entry.allow("name", "apiKey", "permissions", "accounts");
        }
        String member = entry.optional("member")
                .map(name -> name.oneOf(members, "a member"))
                .orElse(members.getFirst());
        List<String> reachable = reachable(surface, member, accounts);
        String kind = surface == Surface.MCP ? "an account of the member " + member : "an account";
        Value key = entry.required("apiKey");
        if (!key.secret(home).reveal().matches("[!-~]+")) {
            throw key.refused("holds a space, a line break or a character beyond ASCII, which no client can send");
        }
        return new CredentialSettings(
                entry.required("name").name(),
                key.secret(home),
                entry.restriction("permissions")
                        .map(names -> permissions(names, surface))
                        .orElse(Permission.of(surface)),
                member,
                entry.restriction("accounts")
                        .map(ids -> ids.stream()
                                .map(id -> id.oneOf(reachable, kind))
                                .distinct()
                                .toList())
                        .orElse(reachable));
    }

    /** The accounts of an entry that names none. */
    public static List<String> reachable(Surface surface, String member, List<AccountSettings> accounts) {
        return accounts.stream()
                .filter(account -> surface == Surface.ADMIN || account.member().equals(member))
                .map(AccountSettings::id)
                .toList();
    }

    private static List<Permission> permissions(List<Value> names, Surface surface) {
        Set<Permission> granted = EnumSet.noneOf(Permission.class);
        for (Value name : names) {
            List<String> published = Permission.of(surface).stream()
                    .map(Permission::publishedName)
                    .toList();
            Permission permission = Permission.named(name.text())
                    .orElseThrow(() ->
                            name.refused("is not a published permission. " + Spelling.hint(name.text(), published)));
            if (permission.surface() != surface) {
                throw name.refused("belongs to the " + permission.surface().key() + " surface");
            }
            if (!granted.add(permission)) {
                throw name.refused("is already in this grant");
            }
        }
        return List.copyOf(granted);
    }
}
