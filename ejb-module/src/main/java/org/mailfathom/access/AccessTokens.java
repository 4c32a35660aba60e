package org.mailfathom.access;

import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import jakarta.inject.Inject;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.mailfathom.config.CredentialSettings;
import org.mailfathom.config.OAuthSettings;
import org.mailfathom.config.Settings;
import org.mailfathom.kernel.Component;
import org.mailfathom.kernel.Permission;
import org.mailfathom.kernel.Surface;

/** Finds the entry that an OAuth access token belongs to. Of several that would take it, the first does. */
@Component
public final class AccessTokens {
    private static final Duration SKEW = Duration.ofSeconds(30);

    private final Settings settings;
    private final Clock clock;

    /** Only ever for configured issuers: a token cannot make the server call anywhere else. */
    private final Map<String, IssuerKeys> keys = new ConcurrentHashMap<>();

    @Inject
    public AccessTokens(Settings settings, Clock clock) {
        this.settings = settings;
        this.clock = clock;
    }

    Admission verify(Surface surface, SignedJWT signed, JWTClaimsSet claims) {
        Admission answer = new Admission.Unknown();
        if (TokenTimes.expiryIfCurrent(claims, clock.instant(), SKEW).isEmpty()) {
            return answer;
        }
        for (CredentialSettings entry : settings.door(surface).authentication()) {
            if (entry.oauth() instanceof OAuthSettings oauth) {
                var token = new AccessToken(claims, oauth);
                if (oauth.issuer().equals(token.getIssuer())
                        && token.getAudience().contains(oauth.audience())
                        && oauth.authorizedSubjects().contains(token.getName())
                        && keys.computeIfAbsent(oauth.issuer(), IssuerKeys::new).signed(signed)) {
                    if (token.scopes().containsAll(oauth.requiredScopes())) {
                        return new Admission.Admitted(credential(surface, entry, token), token);
                    }
                    answer = new Admission.ScopeMissing(oauth.requiredScopes());
                }
            }
        }
        return answer;
    }

    private static Caller.Credential credential(Surface surface, CredentialSettings entry, AccessToken token) {
        List<Permission> held = entry.permissions().stream()
                .filter(permission -> !entry.fromTokenScopes() || token.scopes().contains(permission.publishedName()))
                .toList();
        return new Caller.Credential(
                surface,
                entry.name(),
                token.getName(),
                entry.member(),
                new Grant(held, entry.accounts(), entry.narrowed()),
                entry.review());
    }
}
