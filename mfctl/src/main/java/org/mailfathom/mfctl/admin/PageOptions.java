package org.mailfathom.mfctl.admin;

import com.fasterxml.jackson.databind.JsonNode;
import org.jspecify.annotations.Nullable;
import org.mailfathom.mime.PlainText;
import picocli.CommandLine.Option;

/** Which page of a long answer. */
final class PageOptions {
    @Option(names = "--page-size", paramLabel = "N", description = "1 to 200. Default: 50.")
    @Nullable
    Integer size;

    @Option(names = "--cursor", description = "From the page before.")
    @Nullable
    String cursor;

    String of(RouteCall call) {
        return call.with("pageSize", size).with("cursor", cursor).toString();
    }

    static String more(JsonNode page) {
        return page.hasNonNull("nextCursor")
                ? "\n\nThere is more: --cursor="
                        + PlainText.line(page.path("nextCursor").asText())
                : "";
    }
}
