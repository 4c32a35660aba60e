package org.mailfathom.mail.search;

import com.google.common.base.Stopwatch;
import jakarta.inject.Inject;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.mailfathom.mail.config.MailSettings;
import org.mailfathom.mail.mailbox.Email;
import org.mailfathom.mail.mailbox.EmailContentStore;
import org.mailfathom.mail.mailbox.VisibleEmail;
import org.mailfathom.mail.mime.ParsedMail;
import org.mailfathom.mail.reading.AttachmentTextStore;
import org.mailfathom.platform.background.BackgroundTask;
import org.mailfathom.platform.cluster.NodeLeases;
import org.mailfathom.platform.config.Settings;
import org.mailfathom.platform.core.Component;
import org.mailfathom.platform.database.Database;
import org.mailfathom.platform.documents.ExtractedText;
import org.mailfathom.platform.documents.ExtractionStatus;
import org.mailfathom.platform.search.SearchLoadMonitor;
import org.mailfathom.platform.search.index.IndexQueries;

/** Reads the attachments of the mail in the index, newest first, and has the index take in their text. */
@Component
public final class AttachmentIndexer extends BackgroundTask {
    private static final int BATCH_SIZE = 20;
    private static final Duration CHECK_INTERVAL = Duration.ofMillis(500);

    @Inject
    EmailContentStore contents;

    @Inject
    Settings settings;

    @Inject
    Database database;

    @Inject
    AttachmentTextStore texts;

    @Inject
    MailIndexer indexer;

    @Inject
    SearchLoadMonitor loadMonitor;

    @Inject
    NodeLeases leases;

    public AttachmentIndexer() {
        super("Reading attachments", CHECK_INTERVAL);
    }

    /** The keys of the newest emails that have a file whose text has yet to be read. */
    public List<Long> withUnreadFiles(List<String> accountIds, int limit) {
        return indexer.index()
                .newestKeys(
                        IndexQueries.both(
                                IndexQueries.inPartitions(accountIds),
                                IndexQueries.withFlag(EmailDocument.FILES_UNREAD)),
                        limit);
    }

    @Override
    protected boolean runOnce() throws IOException {
        List<String> own = leases.heldResourceIds();
        List<Long> keys = loadMonitor.isUnderBulkLoad() ? List.of() : withUnreadFiles(own, BATCH_SIZE);
        var sinceIndexed = Stopwatch.createStarted();
        int done = 0;
        // A slow file does not keep those before it from being found.
        while (done < keys.size() && sinceIndexed.elapsed().toSeconds() < 1) {
            readFilesOf(keys.subList(done, ++done));
        }
        indexer.indexNow(keys.subList(0, done));
        return done > 0;
    }

    /** Reads those files of these emails that are still unread. */
    public void readFilesOf(List<Long> keys) {
        for (VisibleEmail visible : database.call(transaction -> VisibleEmail.among(
                        transaction, keys, MailSettings.of(settings).accountIds()))
                .values()) {
            ParsedMail mail = database.call(transaction -> contents.parsed(transaction, visible.email()));
            Email email = visible.email();
            Map<Integer, ExtractedText> before = texts.indexed(email.key(), mail);
            AttachmentTextStore.filesToRead(mail).forEach((index, file) -> {
                if (!isStopped()) {
                    loadMonitor.yieldToSearches();
                    texts.of(email, index, file);
                }
            });
            if (before.values().stream().anyMatch(text -> text.legibility() == ExtractionStatus.OUTDATED)
                    && !textsOf(before).equals(textsOf(texts.indexed(email.key(), mail)))) {
                database.run(transaction -> EmailVectorRepository.deleteLocal(transaction, List.of(email.key())));
            }
        }
    }

    private static List<String> textsOf(Map<Integer, ExtractedText> files) {
        return files.values().stream()
                .map(ExtractedText::text)
                .filter(text -> !text.isEmpty())
                .toList();
    }
}
