package org.mailfathom.mfctl.login;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.nimbusds.oauth2.sdk.AuthorizationCodeGrant;
import com.nimbusds.oauth2.sdk.AuthorizationRequest;
import com.nimbusds.oauth2.sdk.AuthorizationResponse;
import com.nimbusds.oauth2.sdk.ParseException;
import com.nimbusds.oauth2.sdk.ResponseType;
import com.nimbusds.oauth2.sdk.Scope;
import com.nimbusds.oauth2.sdk.TokenResponse;
import com.nimbusds.oauth2.sdk.device.DeviceAuthorizationRequest;
import com.nimbusds.oauth2.sdk.device.DeviceAuthorizationResponse;
import com.nimbusds.oauth2.sdk.device.DeviceAuthorizationSuccessResponse;
import com.nimbusds.oauth2.sdk.device.DeviceCodeGrant;
import com.nimbusds.oauth2.sdk.id.ClientID;
import com.nimbusds.oauth2.sdk.id.State;
import com.nimbusds.oauth2.sdk.pkce.CodeChallengeMethod;
import com.nimbusds.oauth2.sdk.pkce.CodeVerifier;
import com.nimbusds.openid.connect.sdk.Prompt;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.mailfathom.access.IssuerMetadata;
import org.mailfathom.config.OAuthSettings;
import org.mailfathom.config.ServerSettings;
import org.mailfathom.kernel.Surface;
import org.mailfathom.mfctl.CommandFailure;
import org.mailfathom.mfctl.client.Endpoint;
import org.mailfathom.mime.PlainText;

/** The two ways in which a person gives mfctl a token: in a browser here, or by a code on any device. */
record OAuthFlows(OAuthLogin login, IssuerMetadata issuer, Scope scope) {
    private static final Duration PERSON_WITHIN = Duration.ofMinutes(10);

    /** The server's own metadata (RFC 9728) names the issuer and the scopes. */
    static OAuthFlows discover(Endpoint server, String clientId, @Nullable String chosenIssuer) throws IOException {
        JsonNode metadata = server.get(Surface.ADMIN.metadataPath());
        String resource = metadata.path("resource").asText();
        // §3.3: else one server could have us fetch it a token for another.
        if (!resource.equals(server.url() + Surface.ADMIN.path())
                && !(ServerSettings.isLoopback(server.url().getHost())
                        && ServerSettings.isLoopback(
                                String.valueOf(URI.create(resource).getHost())))) {
            throw new CommandFailure("The server calls itself " + PlainText.line(resource) + ". Log in at that URL.");
        }
        List<String> issuers = metadata.path("authorization_servers")
                .valueStream()
                .map(JsonNode::asText)
                .filter(OAuthSettings::isPrivateChannel)
                .toList();
        if (chosenIssuer == null ? issuers.size() != 1 : !issuers.contains(chosenIssuer)) {
            throw new CommandFailure(
                    issuers.isEmpty()
                            ? "The server has no oauth entry under admin.authentication."
                            : "Give --issuer, as one of: " + String.join(", ", issuers));
        }
        IssuerMetadata issuer = IssuerMetadata.discover(requireNonNullElse(chosenIssuer, issuers.getFirst()));
        var scope = new Scope(metadata.path("scopes_supported")
                .valueStream()
                .map(JsonNode::asText)
                .toArray(String[]::new));
        scope.add("offline_access");
        return new OAuthFlows(
                new OAuthLogin(issuer.endpoint("token_endpoint"), clientId, URI.create(resource)), issuer, scope);
    }

    /** An authorization code with PKCE, returned to a port of this machine (RFC 8252). */
    Profile.Secrets inBrowser(URI redirect) throws IOException, InterruptedException, ParseException {
        var verifier = new CodeVerifier();
        var state = new State();
        URI page = new AuthorizationRequest.Builder(ResponseType.CODE, new ClientID(login.clientId()))
                .endpointURI(issuer.endpoint("authorization_endpoint"))
                .redirectionURI(redirect)
                .scope(scope)
                .state(state)
                .resource(login.resource())
                // OpenID Connect grants offline_access only with it.
                .prompt(new Prompt(Prompt.Type.CONSENT))
                .codeChallenge(verifier, CodeChallengeMethod.S256)
                .build()
                .toURI();
        AuthorizationResponse answer = AuthorizationResponse.parse(awaitRedirect(redirect, state, page));
        if (!answer.indicatesSuccess()) {
            throw OAuthLogin.refusal(answer.toErrorResponse().getErrorObject());
        }
        // RFC 9207
        if (answer.getIssuer() != null
                && !answer.getIssuer()
                        .getValue()
                        .equals(issuer.document().path("issuer").asText())) {
            throw new CommandFailure("The answer came from another authorization server than was asked.");
        }
        return OAuthLogin.secretsOf(
                login.ask(new AuthorizationCodeGrant(
                        answer.toSuccessResponse().getAuthorizationCode(), redirect, verifier)),
                null);
    }

    private static URI awaitRedirect(URI redirect, State state, URI page) throws IOException, InterruptedException {
        if (!"http".equals(redirect.getScheme())
                || redirect.getPort() < 0
                || !ServerSettings.isLoopback(String.valueOf(redirect.getHost()))) {
            throw new CommandFailure(
                    "--redirect-uri must be on this machine and have a port, such as http://127.0.0.1:8765/.");
        }
        BlockingQueue<URI> answers = new LinkedBlockingQueue<>();
        HttpServer listener = HttpServer.create(new InetSocketAddress(redirect.getHost(), redirect.getPort()), 0);
        listener.createContext("/", exchange -> {
            boolean ours = List.of(
                            String.valueOf(exchange.getRequestURI().getQuery()).split("&", -1))
                    .contains("state=" + state);
            byte[] text = (ours
                            ? "You can close this page, and go back to the terminal."
                            : "This is not the login that mfctl is waiting for.")
                    .getBytes(UTF_8);
            try (exchange) {
                exchange.getResponseHeaders().add("Content-Type", "text/plain");
                exchange.sendResponseHeaders(ours ? 200 : 400, text.length);
                exchange.getResponseBody().write(text);
            }
            if (ours) {
                answers.add(redirect.resolve(exchange.getRequestURI()));
            }
        });
        listener.start();
        try {
            System.err.println("Open this in a browser, and sign in:\n\n  " + page + "\n");
            return Optional.ofNullable(answers.poll(PERSON_WITHIN.toSeconds(), TimeUnit.SECONDS))
                    .orElseThrow(() -> new CommandFailure("Nobody signed in."));
        } finally {
            listener.stop(0);
        }
    }

    /** RFC 8628. */
    Profile.Secrets onAnotherDevice() throws IOException, InterruptedException, ParseException {
        DeviceAuthorizationResponse answer = DeviceAuthorizationResponse.parse(
                OAuthLogin.send(new DeviceAuthorizationRequest.Builder(new ClientID(login.clientId()))
                        .endpointURI(issuer.endpoint("device_authorization_endpoint"))
                        .scope(scope)
                        .customParameter("resource", login.resource().toString())
                        .build()));
        if (!answer.indicatesSuccess()) {
            throw OAuthLogin.refusal(answer.toErrorResponse().getErrorObject());
        }
        DeviceAuthorizationSuccessResponse device = answer.toSuccessResponse();
        System.err.println("Open " + device.getVerificationURI() + " and enter the code "
                + PlainText.line(device.getUserCode().getValue()));
        Instant deadline = Instant.now().plusSeconds(device.getLifetime());
        long pause = Math.max(1, device.getInterval());
        while (Instant.now().isBefore(deadline)) {
            Thread.sleep(Duration.ofSeconds(pause));
            TokenResponse tokens = login.ask(new DeviceCodeGrant(device.getDeviceCode()));
            String error = tokens.indicatesSuccess()
                    ? ""
                    : String.valueOf(tokens.toErrorResponse().getErrorObject().getCode());
            if (!error.equals("authorization_pending") && !error.equals("slow_down")) {
                return OAuthLogin.secretsOf(tokens, null);
            }
            pause += error.equals("slow_down") ? 5 : 0;
        }
        throw new CommandFailure("The code has expired. Log in again.");
    }
}
