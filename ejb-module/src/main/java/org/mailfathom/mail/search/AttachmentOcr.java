package org.mailfathom.mail.search;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Maps;
import jakarta.inject.Inject;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.mailfathom.mail.mailbox.Email;
import org.mailfathom.mail.mailbox.EmailContentStore;
import org.mailfathom.mail.mailbox.VisibleEmail;
import org.mailfathom.mail.mime.Attachment;
import org.mailfathom.mail.mime.ParsedMail;
import org.mailfathom.mail.reading.AttachmentTextStore;
import org.mailfathom.platform.background.BackgroundTask;
import org.mailfathom.platform.cluster.NodeLeases;
import org.mailfathom.platform.config.Settings;
import org.mailfathom.platform.core.Component;
import org.mailfathom.platform.database.Database;
import org.mailfathom.platform.documents.ExtractedText;
import org.mailfathom.platform.documents.ExtractionStatus;
import org.mailfathom.platform.documents.OcrReader;
import org.mailfathom.platform.documents.TextRecognizer;
import org.mailfathom.platform.search.BackgroundEmbedder;
import org.mailfathom.platform.search.SearchLoadMonitor;
import org.mailfathom.platform.search.index.IndexQueries;

/** Has OCR read the scans and pictures of the mail in the index, newest first. It is the last of the background work, and waits for all other. */
@Component
public final class AttachmentOcr extends BackgroundTask {
    private static final int BATCH_SIZE = 20;
    private static final int MIN_EMBEDDED_CHARACTERS = 60;
    private static final Duration CHECK_INTERVAL = Duration.ofSeconds(1);

    /** The likely fault is a machine on which Tesseract cannot run, and each try starts a process. */
    private static final Duration FAULT_DELAY = Duration.ofMinutes(5);

    @Inject
    Settings settings;

    @Inject
    Database database;

    @Inject
    EmailContentStore contents;

    @Inject
    AttachmentTextStore texts;

    @Inject
    OcrReader ocr;

    @Inject
    MailIndexer indexer;

    @Inject
    AttachmentIndexer documents;

    @Inject
    BackgroundEmbedder embedder;

    @Inject
    SearchLoadMonitor loadMonitor;

    @Inject
    NodeLeases leases;

    private final List<Long> unindexed = new ArrayList<>();
    private final Stopwatch sinceIndexed = Stopwatch.createUnstarted();
    private Set<String> checkedAccounts = Set.of();
    private long checkedDownTo;

    public AttachmentOcr() {
        super("OCR", CHECK_INTERVAL);
    }

    @Override
    public void start() throws IOException {
        if (settings.ocr().enabled()) {
            super.start();
        }
    }

    @Override
    protected Duration faultDelay() {
        return FAULT_DELAY;
    }

    /** The keys of this node's newest emails that have a file which awaits OCR. */
    List<Long> withScans() {
        return indexer.index()
                .newestKeys(
                        IndexQueries.both(
                                IndexQueries.inPartitions(leases.heldResourceIds()),
                                IndexQueries.withFlag(EmailDocument.FILES_SCANNED)),
                        BATCH_SIZE);
    }

    @Override
    protected boolean runOnce() throws IOException {
        if (isOtherWorkDue()) {
            ocr.endIdleProcess();
            return false;
        }
        sinceIndexed.reset().start();
        boolean gotOn = false;
        for (long key : withScans()) {
            gotOn |= readScansOf(key, List.of());
            unindexed.add(key);
        }
        gotOn = gotOn || readAgainUnderNewSettings();
        index();
        return gotOn;
    }

    /** Goes on through the files that OCR has read, once after a start and once after each change of this node's accounts. */
    private boolean readAgainUnderNewSettings() throws IOException {
        Set<String> accounts = Set.copyOf(leases.heldResourceIds());
        if (!accounts.equals(checkedAccounts)) {
            checkedAccounts = accounts;
            checkedDownTo = Long.MAX_VALUE;
        }
        if (checkedDownTo == 0) {
            return false;
        }
        ListMultimap<Long, Integer> files = texts.recognizedUnderOlderSettings(checkedDownTo, BATCH_SIZE);
        for (long key : files.keySet()) {
            if (readScansOf(key, files.get(key))) {
                // No flag in the index would bring it up again after a crash.
                indexer.indexAndCommit(List.of(key));
            }
        }
        checkedDownTo = Iterables.getLast(files.keySet(), 0L);
        return !files.isEmpty();
    }

    private void index() throws IOException {
        indexer.indexNow(List.copyOf(unindexed));
        unindexed.clear();
        sinceIndexed.reset().start();
    }

    /** Reads the files that await OCR, and those with the given indexes. False if there are none, as when a call has read them. */
    private boolean readScansOf(long key, List<Integer> again) throws IOException {
        VisibleEmail visible = database.call(
                        transaction -> VisibleEmail.among(transaction, List.of(key), leases.heldResourceIds()))
                .get(key);
        if (visible == null) {
            return false;
        }
        Email email = visible.email();
        ParsedMail mail = database.call(transaction -> contents.parsed(transaction, email));
        Map<Integer, ExtractedText> stored = database.call(transaction -> texts.stored(transaction, key, 0));
        Map<Integer, Attachment> scans = Maps.filterKeys(
                mail.files(),
                index -> again.contains(index)
                        || (stored.get(index) instanceof ExtractedText text
                                && text.legibility().awaitsOcr()));
        TextRecognizer recognizer = ocr.inBackground(this::awaitTurn);
        for (Map.Entry<Integer, Attachment> scan : scans.entrySet()) {
            awaitTurn();
            texts.readAgain(email, scan.getKey(), scan.getValue(), recognizer);
        }
        if (texts.indexed(email.key(), mail).values().stream().anyMatch(AttachmentOcr::isWorthEmbedding)) {
            database.run(transaction -> EmailVectorRepository.deleteLocal(transaction, List.of(email.key())));
        }
        return !scans.isEmpty();
    }

    /** The email was embedded before OCR read it. The few words of a logo are no cause to embed it again. */
    private static boolean isWorthEmbedding(ExtractedText file) {
        return (file.legibility() == ExtractionStatus.RECOGNIZED
                        || file.legibility() == ExtractionStatus.RECOGNIZED_CUT)
                && file.text().length() >= MIN_EMBEDDED_CHARACTERS;
    }

    private void awaitTurn() throws IOException {
        // Mails with only a logo share one change of the index, and none waits for a long scan after it.
        if (sinceIndexed.elapsed().compareTo(CHECK_INTERVAL) >= 0) {
            index();
        }
        while (!isStopped() && isOtherWorkDue()) {
            ocr.endIdleProcess();
            pause(CHECK_INTERVAL);
        }
        if (isStopped()) {
            throw new IOException("OCR is stopping");
        }
        loadMonitor.yieldToSearches();
    }

    private boolean isOtherWorkDue() {
        return loadMonitor.isUnderBulkLoad()
                || embedder.isBusy()
                || !documents.withUnreadFiles(leases.heldResourceIds(), 1).isEmpty();
    }
}
