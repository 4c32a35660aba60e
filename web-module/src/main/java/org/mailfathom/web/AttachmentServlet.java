package org.mailfathom.web;

import static java.util.Objects.requireNonNullElse;

import com.google.common.net.PercentEscaper;
import jakarta.inject.Inject;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.regex.Pattern;
import org.mailfathom.access.Caller;
import org.mailfathom.admin.ProblemDetails;
import org.mailfathom.mailbox.AttachmentDownloads;
import org.mailfathom.mime.Attachment;

/** Serves attachment links. A sender chose these bytes, their name and their type, so a browser must only save them. */
@WebServlet("/attachments/*")
public class AttachmentServlet extends HttpServlet {
    private static final long serialVersionUID = 1;
    private static final Pattern MEDIA_TYPE = Pattern.compile("[\\w.+-]+/[\\w.+-]+");
    private static final PercentEscaper RFC_8187 = new PercentEscaper(".-_", false);

    @Inject
    transient AttachmentDownloads downloads;

    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response) throws IOException {
        String ticket = requireNonNullElse(request.getPathInfo(), "/").substring(1);
        AttachmentDownloads.Opened opened = Caller.Unprivileged.TICKET_BEARER
                .call(() -> downloads.open(ticket))
                .orElse(null);
        if (opened == null) {
            ErrorPage.send(
                    response, ProblemDetails.of(404, "This link is not valid, or no longer. Ask for a new one."));
            return;
        }
        Attachment attachment = opened.attachment();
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
        opened.bytes().writeTo(response.getOutputStream());
    }
}
