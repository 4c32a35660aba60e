package org.mailfathom.web;

import static java.util.Objects.requireNonNullElse;

import com.google.common.net.PercentEscaper;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.mailfathom.access.Caller;
import org.mailfathom.admin.ProblemDetails;
import org.mailfathom.mailbox.SavedFile;
import org.mailfathom.mime.Attachment;

/** Sends a file whose bytes, name and type somebody else chose, so that a browser only saves it. */
public final class Downloads {
    private static final Pattern MEDIA_TYPE = Pattern.compile("[\\w.+-]+/[\\w.+-]+");
    private static final PercentEscaper RFC_8187 = new PercentEscaper(".-_", false);

    private Downloads() {}

    /** The link is its own key, and every failure is the same 404. */
    static void serveLink(
            HttpServletRequest request, HttpServletResponse response, Function<String, Optional<SavedFile>> opening)
            throws IOException {
        String ticket = requireNonNullElse(request.getPathInfo(), "/").substring(1);
        Optional<SavedFile> file = Caller.Unprivileged.TICKET_BEARER.call(() -> opening.apply(ticket));
        if (file.isPresent()) {
            send(file.get(), response);
        } else {
            ErrorPage.send(
                    request,
                    response,
                    ProblemDetails.of(404, "This link is not valid, or no longer. Ask for a new one."));
        }
    }

    public static void send(SavedFile file, HttpServletResponse response) throws IOException {
        Attachment attachment = file.attachment();
        response.setContentType(
                MEDIA_TYPE.matcher(attachment.mediaType()).matches()
                        ? attachment.mediaType()
                        : "application/octet-stream");
        response.setContentLengthLong(attachment.sizeBytes());
        response.setHeader(
                "Content-Disposition",
                "attachment; filename=\"" + attachment.fileName().replaceAll("[^\\w .()-]", "_")
                        + "\"; filename*=UTF-8''" + RFC_8187.escape(attachment.fileName()));
        response.setHeader("Content-Security-Policy", "sandbox; default-src 'none'");
        response.setHeader("Referrer-Policy", "no-referrer");
        file.bytes().writeTo(response.getOutputStream());
    }
}
