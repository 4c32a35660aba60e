package org.mailfathom.mail.transfer;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;

import com.google.common.base.Throwables;
import com.google.common.collect.Lists;
import com.google.common.io.CountingOutputStream;
import com.google.common.util.concurrent.Uninterruptibles;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.mailfathom.mail.config.AccountSettings;
import org.mailfathom.mail.config.MailPaths;
import org.mailfathom.mail.contacts.StoredSuppression.Content;
import org.mailfathom.mail.folders.Folder;
import org.mailfathom.mail.folders.FolderExposureRules;
import org.mailfathom.mail.folders.FolderTree;
import org.mailfathom.mail.imap.MailFlags;
import org.mailfathom.mail.mailbox.EmailBatch;
import org.mailfathom.mail.mailbox.EmailStore;
import org.mailfathom.mail.mailbox.ImportedMailStore;
import org.mailfathom.mail.mime.MailParser;
import org.mailfathom.mail.outlook.OutlookItem;
import org.mailfathom.platform.config.Home;
import org.mailfathom.platform.core.Texts;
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
     * @param deleted marked as deleted by Thunderbird or Apple Mail
     * @param excluded left out by the account's {@code folders.exclude}
     * @param notMail Outlook's other items, such as contacts, by their kind. They are not among those read
     */
    public record Report(
            String account,
            long read,
            long added,
            long alreadyThere,
            long deleted,
            long excluded,
            Map<String, Long> notMail,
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
    private final Map<String, Long> notMail = new TreeMap<>();
    private final Map<String, Boolean> hiddenByPath = new HashMap<>();
    private final Set<String> withoutRole = new HashSet<>();
    private final Map<String, String> translations = new HashMap<>();
    private CountingOutputStream spool = new CountingOutputStream(OutputStream.nullOutputStream());
    private List<String> warnings = List.of();
    private @Nullable Submitted storing;
    private long bytesDone;
    private long submitted;
    private long added;
    private long deleted;
    private long excluded;
    private long incomplete;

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
            // Hidden folders come first, so that a mail which is in both a hidden and a visible folder is never shown.
            for (boolean hidden : List.of(true, false)) {
                for (MailSourceFile source : found.sources()) {
                    read(source, hidden);
                }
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
                notMail,
                skipped,
                incomplete == 0
                        ? warnings
                        : Stream.concat(
                                        warnings.stream(),
                                        Stream.of("Apple Mail had not downloaded every attachment of " + incomplete
                                                + " of the mails. They are imported with empty ones."))
                                .toList());
    }

    private boolean isHidden(String path) {
        return hiddenByPath.computeIfAbsent(path, unused -> {
            List<Folder> levels = Lists.transform(
                    FolderTree.pathAndParents(path), level -> ImportedMailStore.folderAt(account.id(), level));
            return new FolderExposureRules(account, FolderTree.of(levels)).exposureOf(levels.getFirst())
                    == Folder.Exposure.HIDDEN;
        });
    }

    /** Reads the source's mail that is in hidden folders, or the rest. */
    private void read(MailSourceFile source, boolean hidden) throws IOException {
        boolean isPst = source.kind() == MailSourceFile.Kind.PST;
        if (isPst ? hidden && account.hiddenFolders().isEmpty() : isHidden(source.folder()) != hidden) {
            return;
        }
        var sink = new SourceSink(source);
        switch (source.kind()) {
            case PST -> new OutlookReader(source, sink).readPst(path -> isHidden(path) == hidden, !hidden);
            case MSG -> new OutlookReader(source, sink).readMsg();
            case EMLX -> readEmlx(source, sink);
            case MBOX, MAILDIR, ONE_MAIL -> readText(source);
        }
        bytesDone += isPst && hidden ? 0 : source.sizeBytes();
    }

    private void readEmlx(MailSourceFile source, SourceSink sink) throws IOException {
        EmlxFile file;
        try {
            file = new EmlxFile(source.file());
        } catch (IOException e) {
            skipped.add(MailSourceFinder.unreadable(source.file(), e));
            return;
        }
        if (file.isDeleted()) {
            deleted++;
            return;
        }
        long offset = spool.getCount();
        MboxStatusHeaders headers;
        try (InputStream in = file.mail().openStream()) {
            var lines = new LookaheadLineReader(in, buffer);
            if (MboxSyntax.isSeparator(lines, 0)) {
                lines.take();
            }
            headers = copy(null, lines, offset + EmailStore.MAX_MAIL_BYTES);
        }
        incomplete += Math.min(1, file.missingAttachments());
        sink.addSpooled(
                offset,
                source.folder(),
                file.flags(),
                file.receivedAt().or(headers::receivedAt).orElseGet(source::modifiedAt));
    }

    private void readText(MailSourceFile source) throws IOException {
        FileChannel in;
        try {
            in = FileChannel.open(source.file());
        } catch (FileSystemException e) {
            skipped.add(MailSourceFinder.unreadable(source.file(), e));
            return;
        }
        try (in) {
            LookaheadLineReader lines = new LookaheadLineReader(Channels.newInputStream(in), buffer).skippingPreamble();
            var labels = new TakeoutLabelReader(source.file(), account);
            Optional<String> separator = MboxSyntax.takeSeparator(lines);
            do {
                long offset = spool.getCount();
                MboxStatusHeaders headers = copy(
                        source.kind() == MailSourceFile.Kind.MBOX ? in : null,
                        lines,
                        offset + EmailStore.MAX_MAIL_BYTES);
                if (hasValidSize(source, offset)) {
                    addText(source, offset, headers, labels, separator);
                }
                submitIfFull(lines.position());
                separator = MboxSyntax.takeSeparator(lines);
            } while (separator.isPresent());
        }
    }

    private void addText(
            MailSourceFile source,
            long offset,
            MboxStatusHeaders storeHeaders,
            TakeoutLabelReader labelReader,
            Optional<String> separator)
            throws IOException {
        if (storeHeaders.isDeleted()) {
            deleted++;
        } else if (!storeHeaders.isInternal()) {
            Optional<String> header = storeHeaders.labelHeader();
            Optional<GmailLabels> labels =
                    header.isPresent() ? Optional.of(labelReader.read(header.get())) : Optional.empty();
            labels.filter(unused -> storeHeaders.isFromGmail()).ifPresent(known -> {
                known.lookalikes().forEach(name -> withoutRole.add(MailSourceFile.pathOf(name)));
                translations.putAll(known.translations());
            });
            // Takeout dates the From line by the mail's arrival. Most writers date it by their own clock.
            Supplier<Optional<Instant>> separatorDate = () -> separator.flatMap(
                    line -> MailParser.parseDate(SENDER.matcher(line).replaceFirst("")));
            batch.add(new MailTransfer.SpooledMail(
                    offset,
                    spool.getCount() - offset,
                    labels.map(known -> known.folders().stream()
                                    .map(MailSourceFile::pathOf)
                                    .distinct()
                                    .toList())
                            .orElse(List.of(source.folder())),
                    requireNonNullElseGet(
                            source.flags(),
                            () -> storeHeaders.flags(labels, source.kind() == MailSourceFile.Kind.ONE_MAIL)),
                    labels.flatMap(unused -> separatorDate.get())
                            .or(storeHeaders::receivedAt)
                            .or(separatorDate)
                            .orElseGet(source::modifiedAt)));
        }
    }

    /** Reports the mail that has been spooled from that offset on, if it is empty or too large. */
    private boolean hasValidSize(MailSourceFile source, long offset) {
        long length = spool.getCount() - offset;
        if (length > 0 && length <= EmailStore.MAX_MAIL_BYTES) {
            return true;
        }
        skipped.add(new MailSourceFinder.SkippedFile(
                source.file().toString(),
                length == 0
                        ? "it holds an empty mail"
                        : "it holds a mail of more than " + (EmailStore.MAX_MAIL_BYTES >> 20) + " MB",
                length > 0));
        return false;
    }

    private void submitIfFull(long positionInSource) throws IOException {
        if (batch.size() == EmailBatch.MAX_SIZE || spool.getCount() >= EmailBatch.MAX_BYTES) {
            submitBatch(false, bytesDone + positionInSource);
        }
    }

    /** Spools the mails of one source that has no position of its own. Their size stands in for that. */
    private final class SourceSink implements MailSink {
        private final MailSourceFile source;
        private long spooled;

        SourceSink(MailSourceFile source) {
            this.source = source;
        }

        @Override
        public void add(Content mail, String folder, MailFlags flags, Instant receivedAt) throws IOException {
            long offset = spool.getCount();
            mail.writeTo(spool, EmailStore.MAX_MAIL_BYTES);
            addSpooled(offset, folder, flags, receivedAt);
        }

        @Override
        public void fail(String reason) {
            skipped.add(new MailSourceFinder.SkippedFile(source.file().toString(), reason, true));
        }

        @Override
        public void leaveOut(OutlookItem.Kind kind) {
            notMail.merge(Texts.word(kind), 1L, Long::sum);
        }

        void addSpooled(long offset, String folder, MailFlags flags, Instant receivedAt) throws IOException {
            long length = spool.getCount() - offset;
            if (hasValidSize(source, offset)) {
                batch.add(new MailTransfer.SpooledMail(offset, length, List.of(folder), flags, receivedAt));
            }
            spooled += length;
            submitIfFull(Math.min(source.sizeBytes(), spooled * 3 / 4));
        }
    }

    /** Writes the mail as a server would send it: with CR LF, and with nothing that its store has added. Only an mbox has several. */
    private MboxStatusHeaders copy(@Nullable FileChannel mbox, LookaheadLineReader lines, long limit)
            throws IOException {
        boolean inMbox = mbox != null;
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
                if (mbox != null
                        && storeHeaders.contentLength().orElse(null) instanceof Long length
                        && MboxSyntax.hasBoundaryAt(mbox, lines.position() + length)) {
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
        var full = new MailTransfer.ImportBatch(
                account.id(),
                List.copyOf(batch),
                new ImportedMailStore.FolderHints(Set.copyOf(withoutRole), Map.copyOf(translations)),
                last);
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
