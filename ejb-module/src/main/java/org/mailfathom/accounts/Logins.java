package org.mailfathom.accounts;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Comparators;
import com.google.common.hash.Hashing;
import com.nimbusds.oauth2.sdk.token.Tokens;
import jakarta.inject.Inject;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.mailfathom.config.AccountSettings;
import org.mailfathom.config.MailOAuth;
import org.mailfathom.config.MailServer;
import org.mailfathom.database.Disk;
import org.mailfathom.database.Fence;
import org.mailfathom.kernel.Component;

/** Gives each login what it presents. An access token is kept in memory only, and asked for once by all who need it. */
@Component
public final class Logins {
    private static final Duration MARGIN = Duration.ofMinutes(5);
    private static final Duration UNSTATED_LIFETIME = Duration.ofHours(1);

    /** Of one account, or of all the mailboxes of one application. */
    private static final class Wallet {
        @Nullable
        Proof token;

        String stamp = "";
        Instant goodUntil = Instant.EPOCH;

        /** A successor that the database has yet to take. The provider may no longer know the one that it holds. */
        RefreshTokens.@Nullable Held unstored;
    }

    private final RefreshTokens refreshTokens;
    private final Clock clock;
    private final Map<List<Object>, Wallet> wallets = new ConcurrentHashMap<>();

    @Inject
    public Logins(RefreshTokens refreshTokens, Clock clock) {
        this.refreshTokens = refreshTokens;
        this.clock = clock;
    }

    public Proof proofFor(AccountSettings account, MailServer server) throws TokenFault {
        if (!(account.oauth() instanceof MailOAuth oauth)) {
            return Proof.passwordOf(server);
        }
        Wallet wallet = walletOf(account, oauth);
        synchronized (wallet) {
            storeSuccessor(account, wallet);
            String stamp = stampOf(account);
            Instant now = clock.instant();
            if (wallet.token == null || !wallet.stamp.equals(stamp) || !now.isBefore(wallet.goodUntil)) {
                Tokens tokens =
                        oauth.application() ? new ProviderTokens(account).asApplication() : renew(account, wallet);
                long seconds = tokens.getAccessToken().getLifetime();
                Duration lifetime = seconds > 0 ? Duration.ofSeconds(seconds) : UNSTATED_LIFETIME;
                wallet.token = new Proof(tokens.getAccessToken().getValue(), true);
                wallet.stamp = stamp;
                wallet.goodUntil = now.plus(lifetime).minus(Comparators.min(MARGIN, lifetime.dividedBy(2)));
            }
            return wallet.token;
        }
    }

    /** A mail server has turned it down, so it is not presented again. */
    public void discard(AccountSettings account, Proof rejected) {
        if (account.oauth() instanceof MailOAuth oauth) {
            Wallet wallet = walletOf(account, oauth);
            synchronized (wallet) {
                if (rejected.equals(wallet.token)) {
                    wallet.token = null;
                }
            }
        }
    }

    /** Changes when somebody has given the account something new to log in with. */
    public String stampOf(AccountSettings account) {
        String secrets = account.oauth() instanceof MailOAuth oauth
                ? TokenClient.of(oauth).secret().get()
                        + (oauth.application()
                                ? ""
                                : refreshTokens.grantIdOf(account.id()).orElse(""))
                : Proof.passwordOf(account.imap()).secret();
        return Hashing.sha256().hashString(secrets, UTF_8).toString();
    }

    private Tokens renew(AccountSettings account, Wallet wallet) throws TokenFault {
        var provider = new ProviderTokens(account);
        RefreshTokens.Held held = refreshTokens
                .of(account)
                .orElseThrow(
                        () -> provider.needsAPerson("Nobody has signed in for this login, client and tenant yet."));
        Tokens tokens = provider.renew(held.token());
        if (tokens.getRefreshToken() != null
                && !tokens.getRefreshToken().getValue().equals(held.token())) {
            wallet.unstored = new RefreshTokens.Held(
                    held.grantId(), tokens.getRefreshToken().getValue());
            storeSuccessor(account, wallet);
        }
        return tokens;
    }

    private void storeSuccessor(AccountSettings account, Wallet wallet) {
        if (wallet.unstored instanceof RefreshTokens.Held successor) {
            // Also if the account has just gone to another node, which needs this very token.
            Fence.NONE.run(() -> Disk.fromTheReserve(() -> refreshTokens.rotate(account, successor)));
            wallet.unstored = null;
        }
    }

    private Wallet walletOf(AccountSettings account, MailOAuth oauth) {
        return wallets.computeIfAbsent(
                oauth.application()
                        ? List.of(oauth)
                        : List.of(oauth, account.id(), account.imap().username()),
                unused -> new Wallet());
    }
}
