package org.mailfathom.platform.cli.setup;

import static org.mailfathom.platform.cli.setup.DoctorFinding.ok;
import static org.mailfathom.platform.cli.setup.DoctorFinding.warn;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Optional;
import org.mailfathom.platform.cli.InstallationPaths;
import org.mailfathom.platform.config.LocalModelSettings;
import org.mailfathom.platform.config.SearchSettings;
import org.mailfathom.platform.core.UntrustedTextCleaner;
import org.mailfathom.platform.models.LocalEmbeddingModel;

/** Checks search by meaning. It asks no provider, since that may be billed. */
final class SemanticSearchCheck {
    private static final String SUBJECT = "search by meaning";

    private SemanticSearchCheck() {}

    /** Uses the status of a running server. If none runs, it loads the local model here. */
    static DoctorFinding of(SearchSettings search, JsonNode status) {
        return switch (search.semantic()) {
            case OFF -> ok(SUBJECT, "off");
            case LOCAL ->
                (status.isMissingNode()
                                ? new LocalEmbeddingModel(search).loadFailure()
                                : Optional.ofNullable(
                                        status.at("/provider/detail").textValue()))
                        .map(
                                fault -> warn(
                                        SUBJECT,
                                        "the local model cannot be loaded, so search goes by words alone: "
                                                + UntrustedTextCleaner.line(fault),
                                        search.local() != null
                                                ? "Check search.local, or remove it to use the bundled model."
                                                : "It needs Linux with glibc or macOS, on x86-64 or ARM64, and a home whose disk lets programs run. Or set search.semantic to off or provider."))
                        .orElse(ok(
                                SUBJECT,
                                "the local model"
                                        + (search.local() instanceof LocalModelSettings own ? " " + own.name() : "")
                                        + " loads" + backlog(status)));
            case PROVIDER ->
                status.path("activationOutstanding").asBoolean()
                        ? warn(
                                SUBJECT,
                                status.hasNonNull("serving")
                                        ? "the declared model is not activated for all that is searched"
                                        : "the declared model is not activated",
                                InstallationPaths.command() + " embedding activate")
                        : Optional.ofNullable(status.at("/provider/detail").textValue())
                                .map(
                                        fault -> warn(
                                                SUBJECT,
                                                UntrustedTextCleaner.line(fault),
                                                "Check search.provider. The server keeps trying, and searches by words meanwhile."))
                                .orElse(ok(SUBJECT, "by a provider, which was not asked" + backlog(status)));
        };
    }

    private static String backlog(JsonNode status) {
        return status.hasNonNull("serving")
                ? "; " + status.at("/serving/progress/outstandingEmailCount").asInt()
                        + " documents are still to be embedded"
                : "";
    }
}
