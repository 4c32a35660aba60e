package org.mailfathom.team.console;

import jakarta.inject.Inject;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.mailfathom.platform.attachments.Pictures;
import org.mailfathom.platform.console.ConsoleExchange;
import org.mailfathom.platform.console.MemberPageServlet;
import org.mailfathom.platform.core.DownloadableFile;
import org.mailfathom.platform.web.FileDownloadResponder;
import org.mailfathom.team.Feed;

/** Serves a file of a post or comment to the company's members. A browser may show a picture, and only saves anything else. */
@WebServlet("/team/files/*")
public class PostFileServlet extends MemberPageServlet {
    private static final long serialVersionUID = 1;

    @Inject
    transient Feed feed;

    @Override
    protected void get(ConsoleExchange exchange) throws IOException {
        String attachmentId = String.join("/", exchange.segments());
        DownloadableFile file = feed.file(attachmentId);
        if (Pictures.isPicture(file.mediaType())) {
            showPicture(exchange, file, "\"" + attachmentId + "\"");
        } else {
            // Under its own type, a page of the console could load it as a script or a stylesheet.
            FileDownloadResponder.send(
                    new DownloadableFile(file.fileName(), "application/octet-stream", file.sizeBytes(), file.bytes()),
                    exchange.response());
        }
    }

    /** A browser keeps the picture, and asks each time whether the member may still see it. */
    private static void showPicture(ConsoleExchange exchange, DownloadableFile picture, String tag) throws IOException {
        HttpServletResponse response = exchange.response();
        response.setHeader("Cache-Control", "private, no-cache");
        response.setHeader("ETag", tag);
        if (tag.equals(exchange.request().getHeader("If-None-Match"))) {
            response.setStatus(HttpServletResponse.SC_NOT_MODIFIED);
        } else {
            FileDownloadResponder.send(picture, response);
            response.setHeader(
                    "Content-Disposition",
                    response.getHeader("Content-Disposition").replaceFirst("^attachment", "inline"));
        }
    }
}
