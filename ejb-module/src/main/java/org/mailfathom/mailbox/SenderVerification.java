package org.mailfathom.mailbox;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import java.util.stream.Stream;
import org.mailfathom.accounts.Provider;
import org.mailfathom.config.AccountSettings;
import org.mailfathom.kernel.Texts;
import org.mailfathom.mime.AuthenticationResult;

/** Whether the account's own server found that a mail came from the domain in its From. */
public record SenderVerification(AuthorAuthentication authorAuthentication) {

    public enum AuthorAuthentication {
        @JsonProperty("authenticated")
        AUTHENTICATED,
        @JsonProperty("failed")
        FAILED,
        @JsonProperty("notEstablished")
        NOT_ESTABLISHED
    }

    public static SenderVerification of(List<AuthenticationResult> results, AccountSettings account) {
        return new SenderVerification(trusted(results, account)
                .map(result -> switch (result.verdict()) {
                    case AUTHENTICATED -> AuthorAuthentication.AUTHENTICATED;
                    case FAILED -> AuthorAuthentication.FAILED;
                    case NOT_ESTABLISHED -> AuthorAuthentication.NOT_ESTABLISHED;
                })
                .filter(verdict -> verdict != AuthorAuthentication.NOT_ESTABLISHED)
                .findFirst()
                .orElse(AuthorAuthentication.NOT_ESTABLISHED));
    }

    /** Reads down from the top, and stops at the first header that a sender could have written (RFC 8601 §7.1). */
    public static Stream<AuthenticationResult> trusted(List<AuthenticationResult> results, AccountSettings account) {
        return results.stream()
                .takeWhile(result -> isOwn(result, account))
                // One header is all that a server surely wrote, unless the operator vouches that it strips forged ones.
                .limit(account.authenticationServers().isEmpty() ? 1 : results.size());
    }

    private static boolean isOwn(AuthenticationResult result, AccountSettings account) {
        if (!account.authenticationServers().isEmpty()) {
            return account.authenticationServers().contains(result.server());
        }
        if (account.isLocal()) {
            // Nobody knows which server wrote what.
            return false;
        }
        String host = Texts.caseless(account.imap().host());
        if (Provider.ofImapHost(host)
                .filter(provider -> provider.authenticationServers().contains(result.server()))
                .isPresent()) {
            return true;
        }
        // Any sender can write the server's name. None can write above the server's own Received header.
        return result.aboveAllReceived()
                && Stream.of(Texts.domainOf(account.address()), Texts.siteOf(host))
                        .anyMatch(domain -> result.server().equals(domain)
                                || result.server().endsWith("." + domain));
    }
}
