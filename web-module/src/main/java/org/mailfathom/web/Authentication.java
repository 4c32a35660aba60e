package org.mailfathom.web;

import jakarta.annotation.Priority;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.inject.Alternative;
import jakarta.inject.Inject;
import jakarta.security.enterprise.AuthenticationStatus;
import jakarta.security.enterprise.authentication.mechanism.http.HttpAuthenticationMechanism;
import jakarta.security.enterprise.authentication.mechanism.http.HttpMessageContext;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.mailfathom.access.Caller;
import org.mailfathom.access.Credentials;
import org.mailfathom.access.RateLimits;
import org.mailfathom.admin.ProblemDetails;
import org.mailfathom.config.Settings;
import org.mailfathom.kernel.Permission;
import org.mailfathom.kernel.Refusal;

/** Every request passes here first. No key, no answer: except for health, and for a link that is its own key. */
@ApplicationScoped
@Alternative
@Priority(100)
public class Authentication implements HttpAuthenticationMechanism {
    static final String CREDENTIAL = Caller.Credential.class.getName();

    private static final Pattern BEARER = Pattern.compile("(?i)Bearer +(\\S+) *");

    @Inject
    Settings settings;

    @Inject
    Credentials credentials;

    @Inject
    RateLimits rateLimits;

    @Override
    public AuthenticationStatus validateRequest(
            HttpServletRequest request, HttpServletResponse response, HttpMessageContext context) {
        response.setHeader("Cache-Control", "no-store");
        response.setHeader("X-Content-Type-Options", "nosniff");
        Entrance entrance = Entrance.of(request);
        // A load balancer asks for health by the node's address.
        Optional<String> foreign =
                entrance == Entrance.HEALTH ? Optional.empty() : new SameSite(settings.server()).objection(request);
        if (foreign.isPresent()) {
            return refuse(response, ProblemDetails.of(403, foreign.get()));
        }
        if (entrance.surface == null) {
            return context.doNothing();
        }
        Caller.Credential credential =
                credentials.authenticate(entrance.surface, bearerToken(request)).orElse(null);
        if (credential == null) {
            response.setHeader("WWW-Authenticate", "Bearer");
            return refuse(response, ProblemDetails.of(401, "Send a valid key as: Authorization: Bearer <key>"));
        }
        Optional<Duration> wait = rateLimits.count(credential);
        if (wait.isPresent()) {
            response.setHeader("Retry-After", String.valueOf(wait.get().toSeconds() + 1));
            return refuse(
                    response, ProblemDetails.of(429, "This credential has made too many calls in the last minute."));
        }
        // These are the container's own servlets: no use case stands behind them to check.
        if (entrance == Entrance.MONITORING && !credential.grant().holds(Permission.ADMIN_READ)) {
            return refuse(response, ProblemDetails.of(Refusal.forbidden(Permission.ADMIN_READ)));
        }
        request.setAttribute(CREDENTIAL, credential);
        return context.notifyContainerAboutLogin(credential.name(), Set.of());
    }

    private static @Nullable String bearerToken(HttpServletRequest request) {
        Matcher bearer = BEARER.matcher(String.valueOf(request.getHeader("Authorization")));
        return bearer.matches() ? bearer.group(1) : null;
    }

    private static AuthenticationStatus refuse(HttpServletResponse response, ProblemDetails problem) {
        ErrorPage.send(response, problem);
        return AuthenticationStatus.SEND_FAILURE;
    }
}
