package org.mailfathom.access;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.mailfathom.config.ConfigurationException;
import org.mailfathom.config.MemberSettings;
import org.mailfathom.config.Roster;
import org.mailfathom.config.Secret;
import org.mailfathom.config.Settings;
import org.mailfathom.database.ServerKey;
import org.mailfathom.database.Transaction;
import org.mailfathom.kernel.Json;

/**
 * Gives each configured member a row, and refuses another person under the name of a removed one. By SQL alone, since
 * {@code mfctl} uses it too.
 */
public record MemberRegister(Transaction transaction) {
    /** What follows the default owner to the name that they are given. */
    private static final List<String> FOLLOWING_THE_OWNER = List.of(
            "contact_address",
            "contact",
            "contact_erasure",
            "contact_list",
            "template",
            "suppression",
            "delivery",
            "webhook");

    /** Every table whose {@code member_name} makes a row that member's own, but for accounts and the audit. */
    public static final List<String> OWNED_TABLES = Stream.concat(
                    FOLLOWING_THE_OWNER.stream(),
                    Stream.of("action", "upload", "client_connection", "oauth_client", "console_session", "news"))
            .toList();

    private record Row(
            @Nullable String fingerprint, @Nullable Instant removedAt) {}

    /** Writes only what has changed. */
    public void update(Roster roster, ServerKey serverKey, Instant now) {
        Map<String, Row> stored = new HashMap<>();
        transaction.forEach(
                "select name, fingerprint, removed_at from member",
                row -> stored.put(row.getString(1), new Row(row.getString(2), Transaction.time(row, "removed_at"))));
        String first = roster.members().getFirst().name();
        boolean firstIsNew = !stored.containsKey(first);
        for (MemberSettings member : roster.members()) {
            String fingerprint = fingerprintOf(member, roster, serverKey);
            Row before = stored.remove(member.name());
            if (before == null) {
                transaction.update("insert into member (name, fingerprint) values (?, ?)", member.name(), fingerprint);
                continue;
            }
            if (before.removedAt() instanceof Instant removedAt) {
                readmit(
                        member,
                        fingerprint != null && fingerprint.equals(before.fingerprint()),
                        removedAt,
                        roster,
                        now);
            }
            if (before.removedAt() != null || (fingerprint != null && !fingerprint.equals(before.fingerprint()))) {
                transaction.update(
                        "update member set fingerprint = coalesce(?, fingerprint), removed_at = null where name = ?",
                        fingerprint,
                        member.name());
            }
        }
        stored.forEach((name, missing) -> {
            if (missing.removedAt() == null) {
                transaction.update("update member set removed_at = ? where name = ?", now.toEpochMilli(), name);
                if (firstIsNew && name.equals(Settings.DEFAULT_OWNER)) {
                    renameOwner(first);
                }
            }
        });
    }

    /** Those who have left the configuration, and of whom something is stored. */
    public List<String> removed(Roster roster) {
        return transaction
                .list(
                        "select name from member where not (name = any(?)) order by name",
                        row -> row.getString(1),
                        Lists.transform(roster.members(), MemberSettings::name))
                .stream()
                .filter(this::hasData)
                .toList();
    }

    /** How often a member of that name has been erased. */
    public int generationOf(String name) {
        return transaction
                .first("select generation from member where name = ?", row -> row.getInt(1), name)
                .orElse(0);
    }

    private void readmit(MemberSettings member, boolean sameSignIn, Instant removedAt, Roster roster, Instant now) {
        if (sameSignIn && Absences.isWithinGrace(removedAt, now)) {
            return;
        }
        String name = member.name();
        String code = Json.revisionOf(List.of(name, removedAt.toEpochMilli()));
        // A provider's subject is one person for good. A password's file may have been passed on.
        if (!(sameSignIn && member.subject() != null) && !roster.inheritCodes().contains(code) && hasData(name)) {
            throw new ConfigurationException(
                    "members[" + name + "] has the name of a member who was removed, and whose data is still stored."
                            + " For another person, choose another name; or leave the entry out, run mfctl member erase --member "
                            + name
                            + ", and add it again. For the same person, write inherit: " + code + " in the entry");
        }
        var connections = new ConnectionRows(transaction);
        connections
                .where("member_name = ? and ending is null", name)
                .forEach(connection -> connections.end(connection, ClientConnection.Ending.MEMBER_TURNED_OFF, now));
    }

    private boolean hasData(String name) {
        return Stream.concat(
                        OWNED_TABLES.stream().map(table -> table + " where"),
                        Stream.of("audit_event where", "account where not erased and"))
                .anyMatch(rows -> !transaction
                        .numbers("select 1 from " + rows + " member_name = ? limit 1", name)
                        .isEmpty());
    }

    private void renameOwner(String name) {
        for (String table : Iterables.concat(FOLLOWING_THE_OWNER, List.of("account"))) {
            transaction.update(
                    "update " + table + " set member_name = ? where member_name = ?", name, Settings.DEFAULT_OWNER);
        }
    }

    /** Of their subject, else their password, else their keys. Null while one of those cannot be read. */
    private static @Nullable String fingerprintOf(MemberSettings member, Roster roster, ServerKey serverKey) {
        if (member.subject() != null) {
            return serverKey.digest("member's subject " + member.issuer() + " " + member.subject());
        }
        List<Optional<String>> secrets = member.password() instanceof Secret password
                ? List.of(password.revealIfPossible())
                : roster.mcp().authentication().stream()
                        .filter(entry -> entry.member().equals(member.name()))
                        .flatMap(entry -> Stream.ofNullable(entry.apiKey()))
                        .map(Secret::revealIfPossible)
                        .toList();
        return secrets.contains(Optional.<String>empty())
                ? null
                : serverKey.digest("member's secrets "
                        + Json.of(secrets.stream().flatMap(Optional::stream).toList()));
    }
}
