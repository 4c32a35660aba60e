package org.mailfathom.mail.config;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.mailfathom.platform.access.Caller;
import org.mailfathom.platform.access.Grant;
import org.mailfathom.platform.config.ResourceScope;
import org.mailfathom.platform.core.Refusal;
import org.mailfathom.platform.core.SpellingHints;

/**
 * The mail accounts that a credential reaches.
 *
 * @param narrowed its entry names them
 */
public record MailScope(List<String> accounts, boolean narrowed) {
    public static MailScope of(Grant grant) {
        return of(grant.scope());
    }

    public static MailScope of(ResourceScope scope) {
        return new MailScope(
                scope.ids(MailSettings.ACCOUNTS), scope.narrowedKinds().contains(MailSettings.ACCOUNTS));
    }

    public static MailScope ofCaller() {
        return of(Caller.credential().grant());
    }

    /** Without the accounts that have left the configuration since the call began. A call over all accounts then does not fail for one of them. */
    public MailScope stillIn(MailSettings settings) {
        return new MailScope(
                accounts.stream()
                        .filter(id -> settings.findAccount(id).isPresent())
                        .toList(),
                narrowed);
    }

    /** The id of an account that a caller has named. One that is out of reach does not exist. */
    public String account(String named) {
        return accounts.stream()
                .filter(named::equalsIgnoreCase)
                .findAny()
                .orElseThrow(() -> Refusal.notFound("No such account. Use an accountId from list_accounts."));
    }

    /** Returns the account that an admin route names, or all accounts in scope if it names none. */
    public List<String> administered(@Nullable String named) {
        List<String> found = accounts.stream()
                .filter(id -> named == null || id.equalsIgnoreCase(named))
                .toList();
        if (named != null && found.isEmpty()) {
            throw Refusal.invalidArgument("No such account. " + SpellingHints.hint(named, accounts));
        }
        return found;
    }

    /** Returns the account of an admin route that must name one. */
    public String oneAdministered(@Nullable String named) {
        if (named == null) {
            throw Refusal.invalidArgument("account is required.");
        }
        return administered(named).getFirst();
    }
}
