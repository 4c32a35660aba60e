package org.mailfathom.platform.documents;

import jakarta.inject.Inject;
import java.io.IOException;
import java.time.Duration;
import org.mailfathom.platform.core.Component;
import org.mailfathom.platform.core.Refusal;
import org.mailfathom.platform.core.WritableBytes;

/** Has the child process draw one page of a picture or a PDF. */
@Component
public final class PictureRenderer {
    private static final Duration TIMEOUT = Duration.ofSeconds(20);

    @Inject
    PictureProcesses processes;

    /** The first page is 1. A file that cannot be shown is refused. */
    public RenderedPage render(WritableBytes content, int page) throws IOException {
        PictureProcess.Answer answer = processes
                .forCalls()
                .ask(content, new PictureProcess.Render(page - 1), PictureProcess.Answer.class, TIMEOUT)
                .answer()
                .orElseThrow(() -> Refusal.of(
                        Refusal.Code.LIMIT_EXCEEDED,
                        "The picture is too large or too complex: drawing it took too much time or memory."));
        return switch (answer) {
            case PictureProcess.Rendered rendered -> rendered.page();
            case PictureProcess.NoSuchPage(int count) ->
                throw Refusal.invalidArgument(
                        "page is past the end: the file has " + count + (count == 1 ? " page." : " pages."));
            case PictureProcess.Unreadable(ExtractionStatus status, String reason) ->
                throw Refusal.of(
                        status == ExtractionStatus.TOO_COMPLEX
                                ? Refusal.Code.LIMIT_EXCEEDED
                                : Refusal.Code.INVALID_ARGUMENT,
                        reason);
            case PictureProcess.MachineFault(String reason) ->
                throw new IOException("Pictures cannot be drawn on this machine: " + reason);
            default -> throw new IllegalStateException("A page was asked for, and the answer is " + answer.getClass());
        };
    }
}
