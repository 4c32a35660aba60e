package org.mailfathom.web.console;

import jakarta.inject.Inject;
import jakarta.servlet.ServletException;
import jakarta.servlet.annotation.MultipartConfig;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.Part;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;
import org.mailfathom.access.SignIns;
import org.mailfathom.composing.Enclosures;
import org.mailfathom.composing.Upload;
import org.mailfathom.composing.Uploads;
import org.mailfathom.kernel.Refusal;
import org.mailfathom.kernel.UploadId;

/** Lets a member supply the file that an agent has announced, and cannot send itself. */
@WebServlet("/upload/*")
@MultipartConfig(maxRequestSize = UploadPageServlet.LARGEST_FORM, fileSizeThreshold = 1 << 20)
public class UploadPageServlet extends MemberServlet {
    static final int LARGEST_FORM = Enclosures.MOST_BYTES + (1 << 16);

    private static final long serialVersionUID = 1;

    record UploadPage(
            String id,
            String requester,
            String fileName,
            String mediaType,
            @Nullable String received,
            @Nullable String problem)
            implements Page {
        @Override
        public String template() {
            return "upload";
        }

        @Override
        public String title() {
            return received == null ? "Choose a file" : "The file is uploaded";
        }
    }

    @Inject
    transient Uploads uploads;

    @Override
    void limit(Exchange exchange) {
        if (exchange.request().getContentLengthLong() > LARGEST_FORM) {
            throw Upload.tooLarge();
        }
        if (String.valueOf(exchange.request().getContentType())
                .matches("(?i)multipart/(?!.*boundary=\"?[^\";\\s]).*")) {
            throw Refusal.invalidArgument("The form names no boundary.");
        }
    }

    @Override
    void get(Exchange exchange, SignIns.Visit visit) throws IOException {
        exchange.show(HttpServletResponse.SC_OK, page(exchange, null), visit);
    }

    /** The form is shown again, for another file. */
    @Override
    Page refused(Exchange exchange, Refusal refusal) {
        try {
            return page(exchange, refusal.advice());
        } catch (Refusal gone) {
            return new Page.Message(
                    "Nothing is here",
                    "The link is wrong or more than a day old, or it is meant for another member. Ask the agent for a new one.");
        }
    }

    @Override
    void post(Exchange exchange, SignIns.Visit visit) throws IOException, ServletException {
        var id = new UploadId(exchange.segments().getFirst());
        Part file = String.valueOf(exchange.request().getContentType()).startsWith("multipart/")
                ? exchange.request().getPart("file")
                : null;
        if (file == null) {
            throw Refusal.invalidArgument("The form holds no file.");
        }
        try (InputStream bytes = file.getInputStream()) {
            uploads.receiveFromMember(id, bytes);
        } finally {
            file.delete();
        }
        exchange.goTo("/upload/" + id.value());
    }

    private UploadPage page(Exchange exchange, @Nullable String problem) {
        Upload upload = uploads.describe(new UploadId(exchange.segments().getFirst()));
        return new UploadPage(
                upload.id().value(),
                upload.requester().label(),
                upload.fileName(),
                upload.mediaType(),
                upload.content()
                        .map(file -> ReviewPage.sizeOf(file.sizeBytes()))
                        .orElse(null),
                problem);
    }
}
