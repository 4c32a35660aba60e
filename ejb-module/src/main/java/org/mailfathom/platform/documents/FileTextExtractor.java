package org.mailfathom.platform.documents;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import jakarta.annotation.Priority;
import jakarta.inject.Inject;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.ScheduledExecutorService;
import java.util.regex.Pattern;
import org.mailfathom.platform.background.Service;
import org.mailfathom.platform.config.Settings;
import org.mailfathom.platform.core.Component;
import org.mailfathom.platform.core.WritableBytes;
import org.mailfathom.platform.database.Database;

/** Reads the text of one file at a time, in a child process. */
@Component
@Priority(Service.STORAGE)
public final class FileTextExtractor implements Service {
    private static final Duration FILE_TIMEOUT = Duration.ofSeconds(20);
    private static final Duration GROUP_TIMEOUT = Duration.ofSeconds(60);
    private static final Duration IDLE_TIMEOUT = Duration.ofSeconds(20);
    private static final Pattern DOCUMENT =
            Pattern.compile("(?is).*\\.(pdf|rtf|(doc|dot|xls|ppt|pps)[xm]?|xlsb|od[tsp])");

    private final Cache<Long, Duration> spentByGroup =
            CacheBuilder.newBuilder().maximumSize(1_000).build();
    private final DocumentProcess process;

    @Inject
    public FileTextExtractor(Settings settings, ScheduledExecutorService timer) {
        this.process = new DocumentProcess("parser", TikaParserProcess.class, IDLE_TIMEOUT, settings, timer);
    }

    public static boolean isNamedAsADocument(String fileName) {
        return DOCUMENT.matcher(fileName).matches();
    }

    /** Files with the same {@code groupKey}, such as those of one message, share a limit of time. An exception is a fault of this machine, or comes from {@code content}. */
    public ExtractedText read(WritableBytes content, String fileName, long groupKey) throws IOException {
        if (spentByGroup.getIfPresent(groupKey) instanceof Duration spent && spent.compareTo(GROUP_TIMEOUT) >= 0) {
            return ExtractedText.none(ExtractionStatus.TOO_COMPLEX);
        }
        DocumentProcess.Outcome<ExtractedText> outcome =
                process.ask(content, new TikaParserProcess.Request(fileName), ExtractedText.class, FILE_TIMEOUT);
        spentByGroup.asMap().merge(groupKey, outcome.taken(), Duration::plus);
        return outcome.answer().orElse(ExtractedText.none(ExtractionStatus.TOO_COMPLEX));
    }

    @Override
    public void start() throws IOException {
        process.deleteFiles();
    }

    @Override
    public void close(Database closing) throws IOException {
        process.deleteFiles();
    }

    /** The file under way is not waited for: the next start reads it again. */
    @Override
    public void stop() {
        process.stop();
    }
}
