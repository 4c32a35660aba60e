package org.mailfathom.platform.documents;

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import jakarta.annotation.Priority;
import jakarta.enterprise.inject.Instance;
import jakarta.inject.Inject;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ScheduledExecutorService;
import org.mailfathom.platform.background.Service;
import org.mailfathom.platform.config.Settings;
import org.mailfathom.platform.core.Component;
import org.mailfathom.platform.core.DirectoryDeleter;
import org.mailfathom.platform.database.Database;
import org.mailfathom.platform.database.HomeEncryption;
import org.mailfathom.platform.encryption.Encryption;

/**
 * Reads the text of any file, and of the files within it. Documents are parsed, and archives unpacked, in child processes. An
 * exception is a fault of this machine, or comes from a file's {@code content}.
 */
@Component
@Priority(Service.STORAGE)
public final class FileTextExtractor implements Service {
    private static final Duration IDLE_TIMEOUT = Duration.ofSeconds(20);

    /** OCR ends the parser, whose next file then takes longer. That is not held against the files of an archive. */
    private static final Duration RESTART_TIME = Duration.ofSeconds(3);

    private final LoadingCache<Long, TimeBudget> timeByGroup =
            CacheBuilder.newBuilder().maximumSize(1_000).build(CacheLoader.from(TimeBudget::new));
    private final DocumentProcess parser;
    private final DocumentProcess unpacker;
    private final ArchiveUnpacker archives;
    private final Iterable<FileFormat> formats;
    private final Path spoolDirectory;
    private final Encryption encryption;

    @Inject
    public FileTextExtractor(Settings settings, ScheduledExecutorService timer, Instance<FileFormat> formats) {
        this.parser = new DocumentProcess("parser", TikaParserProcess.class, IDLE_TIMEOUT, settings, timer);
        this.unpacker = new DocumentProcess("unpacker", ArchiveProcess.class, IDLE_TIMEOUT, settings, timer);
        this.archives = new ArchiveUnpacker(unpacker);
        this.formats = formats;
        this.spoolDirectory = settings.home().run().resolve("inner-files");
        this.encryption = HomeEncryption.of(settings);
    }

    /** Files with the same {@code groupKey}, such as those of one message, share a limit of time. */
    public ExtractedText read(ReadableFile file, long groupKey) throws IOException {
        return reader(timeByGroup.getUnchecked(groupKey), TextRecognizer.NONE).read(file, 0);
    }

    /** Hands the file, or each file within it, to the recognizer if it awaits OCR. */
    public ExtractedText read(ReadableFile file, TextRecognizer recognizer) throws IOException {
        var time = new TimeBudget();
        TextRecognizer refunding = (content, fileName, read) -> {
            time.spend(RESTART_TIME.negated());
            return recognizer.recognize(content, fileName, read);
        };
        return reader(time, recognizer.equals(TextRecognizer.NONE) ? recognizer : refunding)
                .read(file, 0);
    }

    /** Writes an inner file. The path has its index among {@link ExtractedText#files} for each level. */
    public void copyInner(ReadableFile file, List<Integer> path, OutputStream out) throws IOException {
        reader(new TimeBudget(), TextRecognizer.NONE).copy(file, path, out);
    }

    /** Gives back the memory of the children that have no work. */
    void endIdleProcesses() {
        parser.endIfIdle();
        archives.endIfIdle();
    }

    @Override
    public void start() throws IOException {
        deleteFiles();
    }

    @Override
    public void close(Database closing) throws IOException {
        deleteFiles();
    }

    /** The file under way is not waited for: the next start reads it again. */
    @Override
    public void stop() {
        parser.stop();
        unpacker.stop();
    }

    private FileTreeReader reader(TimeBudget time, TextRecognizer recognizer) {
        return new FileTreeReader(
                new FileOpener(parser, archives, formats, time),
                () -> new Spool(spoolDirectory, encryption),
                recognizer);
    }

    private void deleteFiles() throws IOException {
        parser.deleteFiles();
        unpacker.deleteFiles();
        DirectoryDeleter.delete(spoolDirectory);
    }
}
