package org.mailfathom.mail.reading;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.mailfathom.mail.accounts.MailProvider;
import org.mailfathom.mail.config.AccountSettings;
import org.mailfathom.mail.mime.AuthenticationResult;
import org.mailfathom.platform.config.ServerSettings;
import org.mailfathom.platform.core.Texts;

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
        List<AuthenticationResult> trusted = trusted(results, account).toList();
        // As within one header, DKIM and SPF decide only where DMARC has no result.
        boolean byDmarc = trusted.stream().anyMatch(AuthenticationResult::reportsDmarc);
        return new SenderVerification(trusted.stream()
                .filter(result -> result.reportsDmarc() || !byDmarc)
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
        if (!account.authenticationServers().isEmpty()) {
            // The operator vouches that these servers strip forged headers.
            return results.stream()
                    .takeWhile(result -> account.authenticationServers().contains(result.server()));
        }
        if (account.isLocal()) {
            // Nobody knows which server wrote what.
            return Stream.empty();
        }
        return providerOf(account)
                .filter(provider -> !provider.authenticationServers().isEmpty())
                .map(provider -> writtenBy(provider, results))
                .orElseGet(() -> results.stream().limit(1).filter(result -> isOwn(result, account)));
    }

    /** A server on this machine, for an address that a provider hands out, is a proxy or a copy of that provider's mailbox. */
    private static Optional<MailProvider> providerOf(AccountSettings account) {
        String host = account.imap().host();
        return ServerSettings.isLoopback(host)
                ? MailProvider.ofAddress(account.address())
                : MailProvider.ofImapHost(host);
    }

    /** The topmost. Where the provider writes several, they end with its result for SPF, or at the next Received header. */
    private static Stream<AuthenticationResult> writtenBy(MailProvider provider, List<AuthenticationResult> results) {
        int count = 1;
        while (provider.splitsAuthenticationResults()
                && count < results.size()
                && !results.get(count - 1).reportsSpf()
                && results.get(count).continuesHop()) {
            count++;
        }
        return results.stream().limit(count).takeWhile(result -> provider.authenticatesAs(result.server()));
    }

    /** Any sender can write the server's name. None can write above the server's own Received header. */
    private static boolean isOwn(AuthenticationResult result, AccountSettings account) {
        return result.aboveAllReceived()
                && Stream.of(
                                Texts.domainOf(account.address()),
                                Texts.siteOf(Texts.caseless(account.imap().host())))
                        .anyMatch(domain -> result.server().equals(domain)
                                || result.server().endsWith("." + domain));
    }
}
