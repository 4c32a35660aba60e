package org.mailfathom.mail.transfer;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;

import com.google.common.base.Throwables;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.io.CountingOutputStream;
import com.google.common.util.concurrent.Uninterruptibles;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.mailfathom.mail.config.AccountSettings;
import org.mailfathom.mail.config.MailPaths;
import org.mailfathom.mail.folders.Folder;
import org.mailfathom.mail.folders.FolderExposureRules;
import org.mailfathom.mail.folders.FolderTree;
import org.mailfathom.mail.mailbox.EmailBatch;
import org.mailfathom.mail.mailbox.EmailStore;
import org.mailfathom.mail.mailbox.ImportedMailStore;
import org.mailfathom.mail.mime.MailParser;
import org.mailfathom.platform.config.Home;
import org.mailfathom.platform.database.HomeEncryption;
import org.mailfathom.platform.encryption.Encryption;

/**
 * Reads mail from files, and passes it to a {@link MailTransfer} in batches. It holds only a few lines of a file in
 * memory. Stored mail is recognized by its digest, so an interrupted import can simply be run again.
 */
public final class MailImport {

    private static final Pattern SENDER = Pattern.compile("From \\S*");
    private static final byte[] LINE_END = {'\r', '\n'};

    /**
     * The outcome of an import. Each mail that was read is in exactly one of the other counts.
     *
     * @param deleted marked as deleted by Thunderbird
     * @param excluded left out by the account's {@code folders.exclude}
     */
    public record Report(
            String account,
            long read,
            long added,
            long alreadyThere,
            long deleted,
            long excluded,
            List<MailSourceFinder.SkippedFile> skipped,
            List<String> warnings) {}

    /** A batch that is being stored, and how many bytes of the sources are done with it. */
    private record Submitted(Future<ImportedMailStore.Count> count, long position) {}

    private final MailTransfer transfer;
    private final AccountSettings account;
    private final MailPaths paths;
    private final Encryption encryption;
    private final ExecutorService storer = Executors.newSingleThreadExecutor();
    private final LongConsumer progress;
    private final byte[] buffer = LookaheadLineReader.newBuffer();
    private final List<MailTransfer.SpooledMail> batch = new ArrayList<>();
    private final List<MailSourceFinder.SkippedFile> skipped = new ArrayList<>();
    private CountingOutputStream spool = new CountingOutputStream(OutputStream.nullOutputStream());
    private List<String> warnings = List.of();
    private @Nullable Submitted storing;
    private long bytesDone;
    private long submitted;
    private long added;
    private long deleted;
    private long excluded;

    /** {@code progress} is told how many bytes of the sources are done. The caller has claimed the spool. */
    public MailImport(MailTransfer transfer, Home home, AccountSettings account, LongConsumer progress) {
        this.transfer = transfer;
        this.account = account;
        this.paths = new MailPaths(home);
        this.encryption = HomeEncryption.forClient(home);
        this.progress = progress;
    }

    public Report run(MailSourceFinder found) throws IOException {
        skipped.addAll(found.skipped());
        openSpool();
        try (storer) {
            for (MailSourceFile source : hiddenFirst(found.sources())) {
                read(source);
                bytesDone += source.sizeBytes();
            }
            submitBatch(true, bytesDone);
            awaitStored();
        } finally {
            spool.close();
        }
        return new Report(
                account.id(),
                submitted + deleted,
                added,
                submitted - added - excluded,
                deleted,
                excluded,
                skipped,
                warnings);
    }

    /** Hidden folders come first, so that a mail which is in both a hidden and a visible folder is never shown. */
    private List<MailSourceFile> hiddenFirst(List<MailSourceFile> sources) {
        Map<String, Folder> folders = Maps.toMap(
                Lists.transform(sources, MailSourceFile::folder),
                path -> ImportedMailStore.folderAt(account.id(), path));
        var rules = new FolderExposureRules(account, FolderTree.of(List.copyOf(folders.values())));
        Set<String> hidden =
                Set.copyOf(Maps.filterValues(folders, folder -> rules.exposureOf(folder) == Folder.Exposure.HIDDEN)
                        .keySet());
        return sources.stream()
                .sorted(Comparator.comparing(source -> !hidden.contains(source.folder())))
                .toList();
    }

    private void read(MailSourceFile source) throws IOException {
        FileChannel in;
        try {
            in = FileChannel.open(source.file());
        } catch (FileSystemException e) {
            skipped.add(MailSourceFinder.unreadable(source.file(), e));
            return;
        }
        try (in) {
            LookaheadLineReader lines = new LookaheadLineReader(Channels.newInputStream(in), buffer).skippingPreamble();
            Optional<String> separator = MboxSyntax.takeSeparator(lines);
            do {
                spoolMail(source, in, lines, separator);
                if (batch.size() == EmailBatch.MAX_SIZE || spool.getCount() >= EmailBatch.MAX_BYTES) {
                    submitBatch(false, bytesDone + lines.position());
                }
                separator = MboxSyntax.takeSeparator(lines);
            } while (separator.isPresent());
        }
    }

    private void spoolMail(
            MailSourceFile source, FileChannel file, LookaheadLineReader lines, Optional<String> separator)
            throws IOException {
        long offset = spool.getCount();
        MboxStatusHeaders storeHeaders =
                copy(file, lines, source.kind() == MailSourceFile.Kind.MBOX, offset + EmailStore.MAX_MAIL_BYTES);
        long length = spool.getCount() - offset;
        if (length > EmailStore.MAX_MAIL_BYTES || length == 0) {
            skipped.add(new MailSourceFinder.SkippedFile(
                    source.file().toString(),
                    length == 0
                            ? "it holds an empty mail"
                            : "it holds a mail of more than " + (EmailStore.MAX_MAIL_BYTES >> 20) + " MB",
                    length > 0));
        } else if (storeHeaders.isDeleted()) {
            deleted++;
        } else if (!storeHeaders.isInternal()) {
            Optional<GmailLabels> labels = storeHeaders.labels();
            // Takeout dates the From line by the mail's arrival. Most writers date it by their own clock.
            Supplier<Optional<Instant>> separatorDate = () -> separator.flatMap(
                    line -> MailParser.parseDate(SENDER.matcher(line).replaceFirst("")));
            batch.add(new MailTransfer.SpooledMail(
                    offset,
                    length,
                    labels.map(known -> known.folders().stream()
                                    .map(MailSourceFile::pathOf)
                                    .distinct()
                                    .toList())
                            .orElse(List.of(source.folder())),
                    requireNonNullElseGet(
                            source.flags(), () -> storeHeaders.flags(source.kind() == MailSourceFile.Kind.ONE_MAIL)),
                    labels.flatMap(unused -> separatorDate.get())
                            .or(storeHeaders::receivedAt)
                            .or(separatorDate)
                            .orElseGet(() ->
                                    Instant.ofEpochMilli(source.file().toFile().lastModified()))));
        }
    }

    /** Writes the mail as a server would send it: with CR LF, and with nothing that its store has added. */
    private MboxStatusHeaders copy(FileChannel file, LookaheadLineReader lines, boolean inMbox, long limit)
            throws IOException {
        var storeHeaders = new MboxStatusHeaders(inMbox);
        boolean inHeaders = true;
        boolean lineStart = true;
        boolean binary = false;
        // A writer that states the length quotes no From line, not even that of a patch or an attached mbox.
        long declaredEnd = 0;
        while (!lines.peek(0).isEmpty()
                && !(inMbox && lineStart && MboxSyntax.isAtEndOfMail(lines) && lines.position() >= declaredEnd)) {
            String line = inMbox && lineStart ? MboxSyntax.unquoted(lines.take()) : lines.take();
            if (inHeaders && lineStart && LookaheadLineReader.isBlank(line)) {
                inHeaders = false;
                if (inMbox
                        && storeHeaders.contentLength().orElse(null) instanceof Long length
                        && MboxSyntax.hasBoundaryAt(file, lines.position() + length)) {
                    declaredEnd = lines.position() + length;
                }
            }
            binary |= lineStart && MboxSyntax.announcesBinary(line);
            if ((!inHeaders || storeHeaders.keeps(line, lineStart)) && spool.getCount() <= limit) {
                boolean bareLineFeed = !binary && line.endsWith("\n") && !line.endsWith("\r\n");
                spool.write(line.getBytes(ISO_8859_1), 0, line.length() - (bareLineFeed ? 1 : 0));
                if (bareLineFeed) {
                    spool.write(LINE_END);
                }
            }
            lineStart = line.endsWith("\n");
        }
        if (!lineStart && !binary) {
            spool.write(LINE_END);
        }
        return storeHeaders;
    }

    /** Hands the batch over once the one before it is stored, and lets the reading go on meanwhile. */
    private void submitBatch(boolean last, long position) throws IOException {
        spool.close();
        awaitStored();
        Files.move(paths.nextSpool(account.id()), paths.spool(account.id()), StandardCopyOption.ATOMIC_MOVE);
        var full = new MailTransfer.ImportBatch(account.id(), List.copyOf(batch), last);
        storing = new Submitted(storer.submit(() -> transfer.importBatch(full)), position);
        submitted += batch.size();
        batch.clear();
        openSpool();
    }

    private void awaitStored() throws IOException {
        if (storing == null) {
            return;
        }
        try {
            ImportedMailStore.Count count = Uninterruptibles.getUninterruptibly(storing.count());
            added += count.added();
            warnings = count.warnings();
            excluded += count.excluded();
            progress.accept(storing.position());
        } catch (ExecutionException failed) {
            Throwable cause = requireNonNull(failed.getCause());
            Throwables.throwIfUnchecked(cause);
            Throwables.throwIfInstanceOf(cause, IOException.class);
            throw new IOException(cause);
        }
    }

    private void openSpool() throws IOException {
        Path spoolFile = paths.nextSpool(account.id());
        Files.createDirectories(spoolFile.getParent());
        spool = new CountingOutputStream(
                new BufferedOutputStream(encryption.sink(spoolFile).openStream(), 1 << 16));
    }
}
