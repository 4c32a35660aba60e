package org.mailfathom.access;

import static java.util.Objects.requireNonNull;

import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import jakarta.inject.Inject;
import java.text.ParseException;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.mailfathom.config.Door;
import org.mailfathom.config.Settings;
import org.mailfathom.kernel.Component;
import org.mailfathom.kernel.Surface;

/** Decides who a request is, from its bearer token: an API key, a signed assertion or an OAuth access token. */
@Component
public final class Doorkeeper {
    private final Settings settings;
    private final Credentials credentials;
    private final Assertions assertions;
    private final AccessTokens accessTokens;
    private final RateLimits rateLimits;

    @Inject
    public Doorkeeper(
            Settings settings,
            Credentials credentials,
            Assertions assertions,
            AccessTokens accessTokens,
            RateLimits rateLimits) {
        this.settings = settings;
        this.credentials = credentials;
        this.assertions = assertions;
        this.accessTokens = accessTokens;
        this.rateLimits = rateLimits;
    }

    public Admission admit(Surface surface, @Nullable String bearer, String address) {
        Door door = settings.door(surface);
        if (!door.allowsAnonymous() && bearer == null) {
            // That is how an OAuth client begins, and it guesses nothing.
            return new Admission.Unknown();
        }
        Admission admission = door.allowsAnonymous()
                ? new Admission.Admitted(
                        Caller.Credential.of(surface, door.authentication().getFirst()))
                : identify(surface, requireNonNull(bearer));
        Optional<Duration> wait = admission instanceof Admission.Admitted admitted
                ? rateLimits.countCall(admitted.credential(), address)
                : rateLimits.countFailure(surface, address);
        return wait.isPresent() ? new Admission.Throttled(wait.get()) : admission;
    }

    private Admission identify(Surface surface, String bearer) {
        Optional<Caller.Credential> byKey = credentials.withKey(surface, bearer);
        if (byKey.isPresent()) {
            return new Admission.Admitted(byKey.get());
        }
        SignedJWT signed;
        JWTClaimsSet claims;
        try {
            signed = SignedJWT.parse(bearer);
            claims = signed.getJWTClaimsSet();
        } catch (ParseException | RuntimeException notASignedJwt) {
            return new Admission.Unknown();
        }
        if (String.valueOf(signed.getHeader().getType()).equals(Assertions.TYPE)) {
            return assertions
                    .verify(surface, signed, claims)
                    .<Admission>map(Admission.Admitted::new)
                    .orElseGet(Admission.Unknown::new);
        }
        return accessTokens.verify(surface, signed, claims);
    }
}
