package org.mailfathom.mail.search;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import jakarta.inject.Inject;
import jakarta.inject.Provider;
import java.io.UncheckedIOException;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.logging.Logger;
import java.util.stream.Stream;
import org.apache.lucene.search.Query;
import org.mailfathom.mail.config.MailSettings;
import org.mailfathom.mail.mailbox.ArrivalQueue;
import org.mailfathom.mail.mailbox.Email;
import org.mailfathom.mail.mailbox.EmailContentStore;
import org.mailfathom.mail.mailbox.EmailPlacements;
import org.mailfathom.mail.mailbox.FreshEmails;
import org.mailfathom.mail.mailbox.SpamVerdictRepository;
import org.mailfathom.mail.mailbox.VisibleEmail;
import org.mailfathom.mail.mime.ParsedMail;
import org.mailfathom.mail.reading.AttachmentTextStore;
import org.mailfathom.mail.reading.HistoryUnfolder;
import org.mailfathom.platform.access.Grant;
import org.mailfathom.platform.blobs.BlobStore;
import org.mailfathom.platform.config.Settings;
import org.mailfathom.platform.core.Component;
import org.mailfathom.platform.database.Database;
import org.mailfathom.platform.database.Transaction;
import org.mailfathom.platform.documents.ExtractedText;
import org.mailfathom.platform.embedding.PassageSplitter;
import org.mailfathom.platform.embedding.VectorStore;
import org.mailfathom.platform.search.SearchableDocumentType;
import org.mailfathom.platform.search.index.DocumentChangeFeed;
import org.mailfathom.platform.search.index.HybridRanking;
import org.mailfathom.platform.search.index.IndexDefinition.FieldKind;
import org.mailfathom.platform.search.index.IndexDocument;
import org.mailfathom.platform.search.index.IndexQueries;

/** Declares mail to the platform's index: which emails it holds, and what of them is embedded. */
@Component
public final class EmailDocumentType implements SearchableDocumentType {
    private static final Logger LOG = Logger.getLogger(EmailDocumentType.class.getName());
    private static final int MAX_EMBEDDED_FILES = 2;

    /** Of all the files of one email, as they are read for their passages. */
    private static final int MAX_FILE_CHARACTERS = 200_000;

    private static final Set<String> FRAMING_WORDS =
            Set.of("mail", "mails", "email", "emails", "message", "messages", "post", "posts", "thread");

    @Inject
    EmailContentStore contents;

    @Inject
    AttachmentTextStore texts;

    @Inject
    FreshEmails freshEmails;

    @Inject
    Settings settings;

    @Inject
    Database database;

    @Inject
    BlobStore blobs;

    /** Asked for late, since it needs the index of this type. */
    @Inject
    Provider<AttachmentIndexer> attachments;

    @Override
    public String name() {
        return "mail";
    }

    /** The top of {@code index}, where released homes have it. */
    @Override
    public String directory() {
        return "";
    }

    @Override
    public int format() {
        return EmailDocument.FORMAT;
    }

    @Override
    public Map<String, FieldKind> fields() {
        return EmailDocument.FIELDS;
    }

    @Override
    public Set<String> framingWords() {
        return FRAMING_WORDS;
    }

    @Override
    public HybridRanking.Options rankingOptions() {
        return new HybridRanking.Options(false, false, EmailDocument.Party.FROM.words());
    }

    @Override
    public DocumentChangeFeed changeLog() {
        return new EmailIndexChangeFeed();
    }

    @Override
    public VectorStore vectors() {
        return new VectorStore(new EmailVectorRepository(settings, database, blobs), database, blobs);
    }

    @Override
    public List<String> partitions() {
        return MailSettings.of(settings).accountIds();
    }

    @Override
    public List<String> partitionsOf(Grant grant) {
        return grant.resources(MailSettings.ACCOUNTS);
    }

    @Override
    public boolean isFullyStored(Transaction transaction, List<String> accountIds) {
        return MailSearchScope.isFullyMirrored(transaction, accountIds);
    }

    /** What no tool may see is left out, but not the mail of an account that has left the configuration: that may come back. */
    @Override
    public Map<Long, Consumer<IndexDocument>> load(Database database, List<Long> keys) {
        List<String> accountIds = database.call(transaction -> transaction.list(
                "select distinct account_id from email where id = any(?)", row -> row.getString(1), keys));
        Map<Long, VisibleEmail> visible =
                database.call(transaction -> VisibleEmail.among(transaction, keys, accountIds));
        Map<Long, Supplier<ParsedMail>> mails =
                database.call(transaction -> contents.parsed(transaction, visible.keySet()));
        Set<Long> spam = database.call(transaction -> new SpamVerdictRepository(transaction).spamAmong(keys));
        return Maps.transformEntries(mails, (key, packed) -> document -> {
            ParsedMail mail = packed.get();
            new EmailDocument(document)
                    .write(requireNonNull(visible.get(key)), mail, texts.indexed(key, mail), spam.contains(key));
        });
    }

    /** A spam verdict takes a revision, so an email that is still at its first has none. Its files count as unread. */
    @Override
    public Map<Long, Consumer<IndexDocument>> takeFresh(Database database, List<DocumentChangeFeed.Change> changes) {
        Map<Long, FreshEmails.Entry> fresh = freshEmails.take(Lists.transform(changes, DocumentChangeFeed.Change::key));
        changes.forEach(change -> fresh.computeIfPresent(
                change.key(), (key, email) -> email.revision() == change.revision() ? email : null));
        Map<Long, Consumer<IndexDocument>> documents = new HashMap<>();
        if (!fresh.isEmpty()) {
            database.call(transaction -> FreshEmails.shownPlacements(transaction, fresh.keySet()))
                    .forEach((key, shown) -> {
                        FreshEmails.Entry email = requireNonNull(fresh.get(key));
                        if (!shown.isEmpty()) {
                            documents.put(
                                    key,
                                    document -> new EmailDocument(document)
                                            .write(
                                                    email,
                                                    EmailDocumentState.of(shown),
                                                    ImmutableSortedMap.of(),
                                                    false));
                        }
                    });
        }
        return documents;
    }

    @Override
    public Map<Long, EmailDocumentState> statesOf(Transaction transaction, List<Long> keys) {
        return Map.copyOf(Maps.transformValues(
                Maps.filterValues(EmailPlacements.of(transaction, keys), EmailPlacements::isVisible),
                EmailDocumentState::of));
    }

    @Override
    public List<Long> erasedAmong(Transaction transaction, List<Long> keys) {
        Set<Long> stored = Set.copyOf(transaction.numbers("select id from email where id = any(?)", keys));
        return keys.stream().filter(key -> !stored.contains(key)).toList();
    }

    @Override
    public Query neverEmbedded() {
        return IndexQueries.withFlag(EmailDocument.IS_SPAM);
    }

    /** New mail waits for the spam filter's verdict, which the index then has yet to take in. */
    @Override
    public List<Long> readyToEmbed(List<Long> keys) {
        if (keys.isEmpty() || MailSettings.of(settings).spam().accounts().isEmpty()) {
            return keys;
        }
        return database.call(transaction -> {
            Set<Long> waiting = new ArrivalQueue(transaction).among(keys);
            Set<Long> spam = new SpamVerdictRepository(transaction).spamAmong(keys);
            return keys.stream()
                    .filter(key -> !waiting.contains(key) && !spam.contains(key))
                    .toList();
        });
    }

    @Override
    public void prepareForEmbedding(List<Long> keys) {
        try {
            attachments.get().readFilesOf(keys);
        } catch (UncheckedIOException e) {
            LOG.fine("Some mail is embedded without its attachments. The task that reads attachments reports why");
        }
    }

    @Override
    public Map<Long, Passages> passagesOf(
            Transaction transaction, Collection<Long> keys, UnaryOperator<String> masking) {
        Map<Long, VisibleEmail> visible = VisibleEmail.among(transaction, keys, partitions());
        Map<Long, Passages> passages = new HashMap<>();
        var unfolder = new HistoryUnfolder(contents, settings);
        contents.parsed(transaction, visible.keySet()).forEach((key, packed) -> {
            Email email = requireNonNull(visible.get(key)).email();
            ParsedMail mail = packed.get();
            // A few words above history that the reader has not had say little of what the mail is about.
            ParsedMail shown = mail.body().ownText().length() < PassageSplitter.PASSAGE_LENGTH
                    ? mail.withBody(unfolder.bodyOf(transaction, email, mail))
                    : mail;
            passages.put(
                    key,
                    new Passages(
                            EmailVectorRepository.companyOf(email.accountId(), settings),
                            email.contentRevision(),
                            passagesOf(shown, texts.stored(transaction, key, MAX_FILE_CHARACTERS), masking)));
        });
        return passages;
    }

    /** About how many characters an email's passages have. */
    static int passageCharacters(ParsedMail mail) {
        return PassageSplitter.estimate(mail.envelope().subject(), mail.body().ownText())
                + Math.min(mail.attachments().size(), MAX_EMBEDDED_FILES) * PassageSplitter.PASSAGE_LENGTH;
    }

    /** The start of the sender's own words, and of the first files. */
    private static List<String> passagesOf(
            ParsedMail mail, SortedMap<Integer, ExtractedText> files, UnaryOperator<String> masking) {
        String own = mail.body().ownText();
        return Stream.concat(
                        PassageSplitter.split(
                                mail.envelope().subject(),
                                own.isEmpty() ? mail.body().text() : own,
                                masking)
                                .stream(),
                        files.entrySet().stream()
                                .filter(file -> !file.getValue().text().isEmpty())
                                .limit(MAX_EMBEDDED_FILES)
                                .map(file -> PassageSplitter.ofFile(
                                        mail.file(file.getKey()).fileName(),
                                        file.getValue().text(),
                                        masking)))
                .filter(passage -> !passage.isBlank())
                .toList();
    }
}
