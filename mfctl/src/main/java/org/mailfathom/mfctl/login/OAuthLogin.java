package org.mailfathom.mfctl.login;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Strings;
import com.nimbusds.oauth2.sdk.AuthorizationGrant;
import com.nimbusds.oauth2.sdk.ErrorObject;
import com.nimbusds.oauth2.sdk.ParseException;
import com.nimbusds.oauth2.sdk.RefreshTokenGrant;
import com.nimbusds.oauth2.sdk.Request;
import com.nimbusds.oauth2.sdk.TokenRequest;
import com.nimbusds.oauth2.sdk.TokenResponse;
import com.nimbusds.oauth2.sdk.http.HTTPRequest;
import com.nimbusds.oauth2.sdk.http.HTTPResponse;
import com.nimbusds.oauth2.sdk.id.ClientID;
import com.nimbusds.oauth2.sdk.token.RefreshToken;
import com.nimbusds.oauth2.sdk.token.Tokens;
import java.io.IOException;
import java.net.URI;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import org.mailfathom.mfctl.CommandFailure;
import org.mailfathom.mime.PlainText;

/** Where, as which public client and for which server a profile gets its tokens. */
record OAuthLogin(URI tokenEndpoint, String clientId, URI resource) {

    Profile.Secrets renew(Profile.Secrets before) throws IOException {
        TokenResponse answer = ask(new RefreshTokenGrant(new RefreshToken(requireNonNull(before.refreshToken()))));
        return secretsOf(answer, before.refreshToken());
    }

    TokenResponse ask(AuthorizationGrant grant) throws IOException {
        try {
            return TokenResponse.parse(send(new TokenRequest.Builder(tokenEndpoint, new ClientID(clientId), grant)
                    .resource(resource)
                    .build()));
        } catch (ParseException e) {
            throw new IOException(tokenEndpoint + " gave no token: " + e.getMessage(), e);
        }
    }

    /** A server that does not rotate its refresh tokens sends no new one. */
    static Profile.Secrets secretsOf(TokenResponse answer, @Nullable String earlierRefreshToken) {
        if (!answer.indicatesSuccess()) {
            throw refusal(answer.toErrorResponse().getErrorObject());
        }
        Tokens tokens = answer.toSuccessResponse().getTokens();
        String refreshToken = tokens.getRefreshToken() == null
                ? earlierRefreshToken
                : tokens.getRefreshToken().getValue();
        if (refreshToken == null) {
            throw new CommandFailure(
                    "The authorization server gave no refresh token. Allow this client offline_access.");
        }
        return new Profile.Secrets(
                tokens.getAccessToken().getValue(),
                refreshToken,
                Instant.now().plusSeconds(tokens.getAccessToken().getLifetime()));
    }

    static CommandFailure refusal(ErrorObject error) {
        return new CommandFailure(
                CommandFailure.Exit.NOT_AUTHENTICATED,
                PlainText.line("The authorization server said " + error.getCode() + ". "
                                + Strings.nullToEmpty(error.getDescription()))
                        + " Log in again.");
    }

    static HTTPResponse send(Request request) throws IOException {
        HTTPRequest http = request.toHTTPRequest();
        http.setFollowRedirects(false);
        http.setConnectTimeout(10_000);
        http.setReadTimeout(30_000);
        return http.send();
    }
}
