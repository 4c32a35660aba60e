package org.mailfathom.mail.search;

import static org.mailfathom.platform.search.index.WeightedWords.BODY_WEIGHT;
import static org.mailfathom.platform.search.index.WeightedWords.MINOR_WEIGHT;
import static org.mailfathom.platform.search.index.WeightedWords.TITLE_WEIGHT;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import org.mailfathom.mail.mailbox.Email;
import org.mailfathom.mail.mailbox.FreshEmails;
import org.mailfathom.mail.mailbox.VisibleEmail;
import org.mailfathom.mail.mime.Attachment;
import org.mailfathom.mail.mime.CalendarInvitation;
import org.mailfathom.mail.mime.HeaderAddress;
import org.mailfathom.mail.mime.MailBody;
import org.mailfathom.mail.mime.ParsedHeaders;
import org.mailfathom.mail.mime.ParsedMail;
import org.mailfathom.mail.mime.ReplySubjects;
import org.mailfathom.mail.reading.AttachmentTextStore;
import org.mailfathom.platform.core.DomainNames;
import org.mailfathom.platform.core.Texts;
import org.mailfathom.platform.documents.ExtractedText;
import org.mailfathom.platform.search.index.IndexDefinition.FieldKind;
import org.mailfathom.platform.search.index.IndexDocument;

/** Writes the fields that the index holds for an email. */
record EmailDocument(IndexDocument document) {
    /** Raise it with any change here: the index is then built anew. */
    static final int FORMAT = 2;

    static final String THREAD = "thread";
    static final String SIZE = "size";
    static final String KIND = "kind";
    static final String MESSAGE_HASH = "messageHash";
    static final String PARENT_HASH = "parentHash";
    static final String FIRST_RECIPIENT = "firstRecipient";
    static final String CATEGORY = "category";
    static final String SENDER = "sender";
    static final String LIST_ID = "listId";
    static final String WHOLE_SUBJECT = "wholeSubject";
    static final String SUBJECT = "subject";
    static final String FILE_NAME = "fileName";
    static final String LIST = "list";
    static final String EVENT_UID = "eventUid";

    // The flags.
    static final String IS_SPAM = "spam";
    static final String HAS_ATTACHMENT = "attachment";
    static final String FILES_UNREAD = "filesUnread";
    static final String FILES_SCANNED = "filesScanned";

    static final ImmutableMap<String, FieldKind> FIELDS = fields();

    /** A header of addresses. It is found by its words, by each whole address, and by each {@code @domain} above one. */
    enum Party {
        FROM,
        TO,
        CC,
        BCC;

        String words() {
            return name() + ".words";
        }

        String addresses() {
            return name() + ".addresses";
        }
    }

    void write(VisibleEmail visible, ParsedMail mail, SortedMap<Integer, ExtractedText> files, boolean spam) {
        Email email = visible.email();
        write(
                new FreshEmails.Entry(
                        email.key(),
                        email.contentRevision(),
                        email.accountId(),
                        email.threadKey(),
                        email.sizeBytes(),
                        email.receivedAt(),
                        mail),
                EmailDocumentState.of(visible),
                files,
                spam);
    }

    void write(
            FreshEmails.Entry email, EmailDocumentState state, SortedMap<Integer, ExtractedText> files, boolean spam) {
        ParsedMail mail = email.mail();
        document.describe(email.accountId(), email.receivedAt(), EmailDocumentType.passageCharacters(mail));
        document.state(state, email.revision());
        document.number(THREAD, email.threadKey());
        document.measure(SIZE, email.sizeBytes());
        addEnvelope(mail.envelope());
        LastEmailPerConversation.write(document, mail);
        document.exact(CATEGORY, mail.traits().category().word());
        document.flag(IS_SPAM, spam);
        for (Attachment attachment : mail.attachments()) {
            document.words(FILE_NAME, attachment.fileName());
            document.text(attachment.fileName(), BODY_WEIGHT);
        }
        document.flag(HAS_ATTACHMENT, !mail.attachments().isEmpty());
        for (CalendarInvitation invitation : mail.invitations()) {
            invitation.words().forEach(words -> document.text(words, BODY_WEIGHT));
            if (invitation.uid() instanceof String uid) {
                document.exact(EVENT_UID, uid);
            }
        }
        addBody(
                mail.body(),
                mail.envelope().inReplyTo() != null
                        && !ReplySubjects.isForward(mail.envelope().subject()));
        files.values().forEach(file -> document.fileText(file.text()));
        document.flag(FILES_UNREAD, AttachmentTextStore.hasUnread(mail, files));
        document.flag(
                FILES_SCANNED,
                files.values().stream().anyMatch(file -> file.legibility().awaitsOcr()));
    }

    /** What it quotes and its signature count for little. */
    private void addBody(MailBody body, boolean reply) {
        String text = body.text();
        int from = 0;
        document.text("", BODY_WEIGHT);
        for (MailBody.Span span : body.folded()) {
            addUnfolded(text.substring(from, span.start()), reply);
            document.continueText(text.substring(span.start(), span.end()), MINOR_WEIGHT);
            from = span.end();
        }
        addUnfolded(text.substring(from), reply);
    }

    /** The lines that a reply quotes above and between its own would otherwise put it before the mail that it answers. */
    private void addUnfolded(String text, boolean reply) {
        int from = 0;
        boolean quoting = false;
        int line = 0;
        while (reply && line < text.length()) {
            if ((text.charAt(line) == '>') != quoting) {
                document.continueText(text.substring(from, line), quoting ? MINOR_WEIGHT : BODY_WEIGHT);
                from = line;
                quoting = !quoting;
            }
            int end = text.indexOf('\n', line);
            line = end < 0 ? text.length() : end + 1;
        }
        document.continueText(text.substring(from), quoting ? MINOR_WEIGHT : BODY_WEIGHT);
    }

    private void addEnvelope(ParsedHeaders parsedHeaders) {
        document.words(SUBJECT, parsedHeaders.subject());
        document.exact(WHOLE_SUBJECT, Texts.caseless(parsedHeaders.subject()));
        document.text(parsedHeaders.subject(), TITLE_WEIGHT);
        if (parsedHeaders.from() instanceof HeaderAddress from) {
            addParty(Party.FROM, from);
            document.name(SENDER, Texts.addressKey(from.address()));
        }
        parsedHeaders.to().forEach(address -> addParty(Party.TO, address));
        parsedHeaders.cc().forEach(address -> addParty(Party.CC, address));
        parsedHeaders.bcc().forEach(address -> addParty(Party.BCC, address));
        if (parsedHeaders.listId() instanceof String list) {
            document.words(LIST, list);
            document.name(LIST_ID, Texts.abbreviated(list, 320));
        }
    }

    private void addParty(Party party, HeaderAddress mailbox) {
        String address = mailbox.address();
        Set<String> spellings =
                ImmutableSet.of(address, DomainNames.unicodeAddress(address), DomainNames.asciiAddress(address));
        for (String value : Iterables.concat(Collections.singleton(mailbox.displayName()), spellings)) {
            document.words(party.words(), value);
            document.text(value, party == Party.FROM ? TITLE_WEIGHT : MINOR_WEIGHT);
        }
        document.exact(party.addresses(), Texts.addressKey(address));
        String domain = Texts.domainOf(address);
        int dot = -1;
        do {
            document.exact(party.addresses(), "@" + domain.substring(dot + 1));
            dot = domain.indexOf('.', dot + 1);
        } while (dot >= 0);
    }

    private static ImmutableMap<String, FieldKind> fields() {
        ImmutableMap.Builder<String, FieldKind> fields = ImmutableMap.builder();
        fields.put(CATEGORY, FieldKind.EXACT).put(EVENT_UID, FieldKind.EXACT).put(SIZE, FieldKind.MEASURE);
        List.of(THREAD, KIND, MESSAGE_HASH, PARENT_HASH).forEach(field -> fields.put(field, FieldKind.NUMBER));
        List.of(FIRST_RECIPIENT, SENDER, LIST_ID, WHOLE_SUBJECT).forEach(field -> fields.put(field, FieldKind.NAME));
        List.of(SUBJECT, FILE_NAME, LIST).forEach(field -> fields.put(field, FieldKind.WORDS));
        for (Party party : Party.values()) {
            fields.put(party.words(), FieldKind.WORDS).put(party.addresses(), FieldKind.LISTED);
        }
        return fields.buildOrThrow();
    }
}
