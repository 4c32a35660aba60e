package org.mailfathom.search;

import java.util.List;
import org.apache.lucene.document.Document;
import org.apache.lucene.document.Field;
import org.apache.lucene.document.LongPoint;
import org.apache.lucene.document.NumericDocValuesField;
import org.apache.lucene.document.SortedDocValuesField;
import org.apache.lucene.document.SortedNumericDocValuesField;
import org.apache.lucene.document.StringField;
import org.apache.lucene.document.TextField;
import org.apache.lucene.index.Term;
import org.apache.lucene.util.BytesRef;
import org.jspecify.annotations.Nullable;
import org.mailfathom.kernel.Texts;
import org.mailfathom.mailbox.Email;
import org.mailfathom.mailbox.VisibleEmail;
import org.mailfathom.mime.Address;
import org.mailfathom.mime.Attachment;
import org.mailfathom.mime.Envelope;
import org.mailfathom.mime.Invitation;
import org.mailfathom.mime.ParsedMail;

/** The fields that the index holds for an email. It stores no text: results are read from the database. */
final class EmailDocument {
    /** Raise it with any change here or in {@link Words}: an index of another format is built anew. */
    static final int FORMAT = 1;

    static final String KEY = "key";
    static final String THREAD = "thread";
    static final String ACCOUNT = "account";
    static final String FOLDER = "folder";
    static final String RECEIVED = "received";
    static final String SIZE = "size";
    static final String SEEN = "seen";
    static final String AUTOMATIC = "automatic";
    static final String FLAG = "flag";
    static final String KEYWORD = "keyword";
    static final String SENDER = "sender";
    static final String LIST_ID = "listId";
    static final String WHOLE_SUBJECT = "wholeSubject";

    /** Everything that a bare word can match. Only this field is scored. */
    static final String TEXT = "text";

    static final String SUBJECT = "subject";
    static final String FILE_NAME = "fileName";
    static final String LIST = "list";

    /** Values of {@link #FLAG}. */
    static final String IS_SEEN = "seen";

    static final String IS_FLAGGED = "flagged";
    static final String HAS_ATTACHMENT = "attachment";

    /** A header of addresses: by its words, and by each whole address and each {@code @domain} above it. */
    enum Party {
        FROM,
        TO,
        CC;

        String words() {
            return name() + ".words";
        }

        String addresses() {
            return name() + ".addresses";
        }
    }

    private final Document document = new Document();

    private EmailDocument() {}

    static Term keyTerm(long key) {
        return new Term(KEY, String.valueOf(key));
    }

    static Document of(VisibleEmail visible, ParsedMail mail) {
        var fields = new EmailDocument();
        fields.addPlace(visible);
        fields.addEnvelope(mail.envelope());
        for (Attachment attachment : mail.attachments()) {
            fields.words(FILE_NAME, attachment.fileName());
            fields.words(TEXT, attachment.fileName());
        }
        fields.flag(HAS_ATTACHMENT, !mail.attachments().isEmpty());
        if (mail.invitation() instanceof Invitation invitation) {
            fields.words(TEXT, invitation.title());
            fields.words(TEXT, invitation.location());
        }
        fields.words(TEXT, mail.body().text());
        return fields.document;
    }

    private void addPlace(VisibleEmail visible) {
        Email email = visible.email();
        exact(KEY, String.valueOf(email.key()));
        exact(ACCOUNT, email.accountId());
        document.add(new NumericDocValuesField(KEY, email.key()));
        document.add(new NumericDocValuesField(THREAD, email.threadKey()));
        document.add(new NumericDocValuesField(SEEN, visible.flags().seen() ? 1 : 0));
        document.add(new NumericDocValuesField(RECEIVED, email.receivedAt().toEpochMilli()));
        document.add(new LongPoint(RECEIVED, email.receivedAt().toEpochMilli()));
        document.add(new LongPoint(SIZE, email.sizeBytes()));
        for (long folder : visible.folderPaths().keySet()) {
            exact(FOLDER, String.valueOf(folder));
            document.add(new SortedNumericDocValuesField(FOLDER, folder));
        }
        flag(IS_SEEN, visible.flags().seen());
        flag(IS_FLAGGED, visible.flags().flagged());
        visible.flags().keywords().forEach(keyword -> exact(KEYWORD, Texts.caseless(keyword)));
    }

    private void addEnvelope(Envelope envelope) {
        words(SUBJECT, envelope.subject());
        exact(WHOLE_SUBJECT, Texts.caseless(envelope.subject()));
        // Twice, which is how BM25 weighs a word of the subject above one of the body.
        words(TEXT, envelope.subject());
        words(TEXT, envelope.subject());
        if (envelope.from() instanceof Address from) {
            party(Party.FROM, from);
            document.add(new SortedDocValuesField(SENDER, new BytesRef(Texts.caseless(from.address()))));
        }
        envelope.to().forEach(address -> party(Party.TO, address));
        envelope.cc().forEach(address -> party(Party.CC, address));
        if (envelope.listId() instanceof String list) {
            words(LIST, list);
            document.add(new SortedDocValuesField(LIST_ID, new BytesRef(Texts.abbreviated(list, 320))));
        }
        document.add(new NumericDocValuesField(AUTOMATIC, envelope.automatic() ? 1 : 0));
    }

    private void party(Party party, Address mailbox) {
        for (String field : List.of(party.words(), TEXT)) {
            words(field, mailbox.displayName());
            words(field, mailbox.address());
        }
        exact(party.addresses(), Texts.caseless(mailbox.address()));
        String domain = Texts.domainOf(mailbox.address());
        int dot = -1;
        do {
            exact(party.addresses(), "@" + domain.substring(dot + 1));
            dot = domain.indexOf('.', dot + 1);
        } while (dot >= 0);
    }

    private void flag(String flag, boolean set) {
        if (set) {
            exact(FLAG, flag);
        }
    }

    private void exact(String field, String value) {
        document.add(new StringField(field, Texts.abbreviated(value, 2_000), Field.Store.NO));
    }

    private void words(String field, @Nullable String value) {
        if (value != null) {
            document.add(new TextField(field, value, Field.Store.NO));
        }
    }
}
