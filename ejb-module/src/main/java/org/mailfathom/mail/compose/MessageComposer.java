package org.mailfathom.mail.compose;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Strings;
import jakarta.inject.Inject;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.mailfathom.mail.EmailId;
import org.mailfathom.mail.MailPermissions;
import org.mailfathom.mail.compose.ComposeRequest.AnswerMode;
import org.mailfathom.mail.compose.ComposedMessage.Answered;
import org.mailfathom.mail.config.AccountSettings;
import org.mailfathom.mail.config.MailScope;
import org.mailfathom.mail.config.MailSettings;
import org.mailfathom.mail.mailbox.Email;
import org.mailfathom.mail.mailbox.EmailContentStore;
import org.mailfathom.mail.mailbox.VisibleEmail;
import org.mailfathom.mail.mime.HeaderAddress;
import org.mailfathom.platform.access.Caller;
import org.mailfathom.platform.attachments.AttachmentCandidate;
import org.mailfathom.platform.blobs.AttachedFile;
import org.mailfathom.platform.blobs.FileStore;
import org.mailfathom.platform.config.Settings;
import org.mailfathom.platform.core.Component;
import org.mailfathom.platform.core.Refusal;
import org.mailfathom.platform.core.Texts;
import org.mailfathom.platform.database.Database;

/** Turns the calling credential's request into a complete message, or refuses it and names the argument at fault. */
@Component
public final class MessageComposer {
    private static final int MAX_ADDRESSES = 1_000;

    @Inject
    EmailContentStore contents;

    @Inject
    Settings settings;

    @Inject
    Database database;

    @Inject
    OutgoingAttachmentCollector attachments;

    @Inject
    TemplateRepository templates;

    @Inject
    FileStore store;

    /** A draft's {@code earlier} revision keeps its attachments, unless the request names others. */
    public ComposedMessage compose(ComposeRequest request, @Nullable ComposedMessage earlier) {
        Optional<OriginalEmail> answer =
                Optional.ofNullable(request.answered()).map(id -> answered(id, request.answering()));
        AccountSettings account = answer.map(OriginalEmail::account).orElseGet(() -> accountOf(request));
        if (request.account() != null && !request.account().equalsIgnoreCase(account.id())) {
            throw Refusal.invalidArgument(
                    "An answer is from the account of the email that it answers. Leave account out.");
        }
        HeaderAddress from = sender(
                account, request, answer.flatMap(OriginalEmail::ownAddress).orElse(account.address()));

        // An address that is given twice stays in the most visible header.
        Set<String> named = new HashSet<>();
        List<HeaderAddress> to = recipients("to", answer.map(OriginalEmail::to), request.to(), named);
        List<HeaderAddress> cc = recipients("cc", answer.map(OriginalEmail::cc), request.cc(), named);
        List<HeaderAddress> bcc = recipients("bcc", Optional.empty(), request.bcc(), named);

        String subject = Optional.ofNullable(request.subject())
                .or(() -> answer.map(OriginalEmail::subject))
                .orElse("")
                .replace('\t', ' ');
        if (HeaderEncoder.hasLineBreak(subject)) {
            throw Refusal.invalidArgument("subject holds a line break or a control character.");
        }
        OutgoingTextAndHtml written =
                OutgoingTextAndHtml.ofBody(requireNonNullElse(request.text(), ""), request.html());

        List<AttachmentCandidate> own = request.attachments() == null && earlier != null
                ? OutgoingAttachmentCollector.kept(earlier.letter().files().subList(0, earlier.ownFiles()))
                : attachments.named(requireNonNullElse(request.attachments(), List.of()));
        List<AttachmentCandidate> files = new ArrayList<>(own);
        answer.filter(OriginalEmail::isForward).ifPresent(original -> files.addAll(forwarded(original, earlier)));
        var pictures =
                new InlineImageResolver(OutgoingAttachmentCollector.gather(files), references(request, earlier), store);
        OutgoingTextAndHtml body = completed(pictures.resolve(written), request, account, answer);
        var message = new OutgoingMessage(
                from,
                to,
                cc,
                bcc,
                subject.strip(),
                body.text(),
                body.html(),
                answer.map(OriginalEmail::inReplyTo).orElse(null),
                answer.map(OriginalEmail::references).orElse(List.of()),
                pictures.files(),
                pictures.images(),
                pictures.notice(),
                null);
        boolean fromStoredMail = answer.isPresent() || own.stream().anyMatch(AttachmentCandidate::fromStoredMail);
        return new ComposedMessage(
                account.id(), message, answer.map(OriginalEmail::reference).orElse(null), own.size(), fromStoredMail);
    }

    /** Composes a campaign's mail from a template, or from the request's own subject and bodies, which are then read as a template. */
    public MailMerge composeMailMerge(
            ComposeRequest request, @Nullable String templateId, Map<String, String> defaults) {
        AccountSettings account =
                MailSettings.of(settings).account(MailScope.ofCaller().account(requireNonNull(request.account())));
        String html = Strings.emptyToNull(request.html());
        TemplateRevision template;
        if (templateId != null && request.subject() == null && request.text() == null && html == null) {
            template = template(templateId);
        } else if (templateId == null
                && request.subject() instanceof String subject
                && request.text() instanceof String text) {
            template = new TemplateRevision(
                    "", "", 0, Map.of("und", new TemplateText(subject, text, html)), Instant.EPOCH);
        } else {
            throw Refusal.invalidArgument("Give either templateId, or subject and plainTextBody with any htmlBody.");
        }
        HeaderAddress from = sender(account, request, account.address());
        List<AttachmentCandidate> files = attachments.named(requireNonNullElse(request.attachments(), List.of()));
        return new MailMerge(
                account.id(),
                from,
                template,
                defaults,
                signatureOf(request, account),
                OutgoingAttachmentCollector.gather(files),
                files.stream().anyMatch(AttachmentCandidate::fromStoredMail));
    }

    /** Gives the request with the subject and bodies of a template, filled in. */
    public ComposeRequest withTemplate(ComposeRequest request, TemplateRenderRequest use) {
        return request.withText(template(use.templateId()).in(use.language()).fill(use.variables()));
    }

    private TemplateRevision template(String templateId) {
        Caller.credential().require(MailPermissions.TEMPLATES_READ);
        return templates.own(templateId, null);
    }

    OriginalEmail answered(EmailId id, @Nullable AnswerMode how) {
        Caller.credential().require(MailPermissions.MAIL_READ);
        if (how == null) {
            throw Refusal.invalidArgument("answeredEmailId needs answering: senderOnly, everyone or forward.");
        }
        return database.call(transaction -> {
            Email email = VisibleEmail.find(
                            transaction, id, MailScope.ofCaller().accounts())
                    .orElseThrow(EmailId::notFound)
                    .email();
            List<Long> newest =
                    transaction.numbers("select max(id) from email where thread_key = ?", email.threadKey());
            AccountSettings account = MailSettings.of(settings).account(email.accountId());
            return new OriginalEmail(email, contents.parsed(transaction, email), newest.getFirst(), how, account);
        });
    }

    private AccountSettings accountOf(ComposeRequest request) {
        if (request.account() == null || request.subject() == null || request.answering() != null) {
            throw Refusal.invalidArgument(
                    "Give account and subject for a new mail, or answeredEmailId and answering for an answer.");
        }
        return MailSettings.of(settings).account(MailScope.ofCaller().account(request.account()));
    }

    /** The positions of the caller's own files by their attachmentIds. A draft that keeps its files keeps what its HTML called them. */
    private static Map<String, Integer> references(ComposeRequest request, @Nullable ComposedMessage earlier) {
        Map<String, Integer> positions = new HashMap<>();
        if (request.attachments() instanceof List<String> ids) {
            ids.stream().distinct().forEach(id -> positions.put(id, positions.size()));
        } else if (earlier != null) {
            earlier.letter().inlineImages().stream()
                    .filter(image -> image.file() < earlier.ownFiles())
                    .forEach(image -> positions.put(image.reference(), image.file()));
        }
        return positions;
    }

    /** Gives the address as the configuration spells it, with the account's display name. */
    private static HeaderAddress sender(AccountSettings account, ComposeRequest request, String byDefault) {
        String wanted = request.from() instanceof String typed
                ? RecipientAddressValidator.parse("from", typed).address()
                : byDefault;
        return sender(account, wanted);
    }

    static HeaderAddress sender(AccountSettings account, String wanted) {
        String address = Stream.concat(Stream.of(account.address()), account.aliases().stream())
                .filter(own -> Texts.isSameAddress(own, wanted))
                .findFirst()
                .orElseThrow(
                        () -> Refusal.invalidArgument("from must be the account's address or one of its aliases."));
        return RecipientAddressValidator.checked(
                "The account's address", new HeaderAddress(address, account.displayName()));
    }

    private static List<HeaderAddress> recipients(
            String field, Optional<List<HeaderAddress>> derived, @Nullable List<String> typed, Set<String> named) {
        List<HeaderAddress> addresses = new ArrayList<>();
        for (HeaderAddress address : derived.orElse(List.of())) {
            addresses.add(RecipientAddressValidator.checked(field + ", from the answered email", address));
        }
        if (typed != null) {
            typed.forEach(text -> addresses.add(RecipientAddressValidator.parse(field, text)));
        }
        addresses.removeIf(address -> !named.add(Texts.addressKey(address.address())));
        if (named.size() > MAX_ADDRESSES) {
            throw Refusal.of(Refusal.Code.LIMIT_EXCEEDED, "A mail can name at most " + MAX_ADDRESSES + " addresses.");
        }
        return addresses;
    }

    /** Adds the signature and the quotation. */
    private OutgoingTextAndHtml completed(
            OutgoingTextAndHtml written,
            ComposeRequest request,
            AccountSettings account,
            Optional<OriginalEmail> answer) {
        boolean forward = answer.filter(OriginalEmail::isForward).isPresent();
        if (written.text().isBlank() && (written.html() != null || !forward)) {
            throw Refusal.invalidArgument("plainTextBody is blank. Give the mail's text there, also beside htmlBody.");
        }
        OutgoingTextAndHtml signed = signatureOf(request, account) instanceof MailSignature signature
                ? signature.appendTo(written)
                : written;
        return answer.isPresent()
                ? signed.followedBy(answer.get().quotation(settings.server().timeZone()))
                : signed;
    }

    private @Nullable MailSignature signatureOf(ComposeRequest request, AccountSettings account) {
        if (!requireNonNullElse(request.signed(), true)) {
            return null;
        }
        MailSignature signature =
                database.call(transaction -> StoredSignature.of(transaction.entities(), account.id()));
        return signature.text().isEmpty() ? null : signature;
    }

    /** A draft keeps the files that its earlier revision copied from the same email. */
    private List<AttachmentCandidate> forwarded(OriginalEmail original, @Nullable ComposedMessage earlier) {
        if (earlier != null
                && earlier.answered() instanceof Answered before
                && before.how() == AnswerMode.FORWARD
                && before.email().equals(original.email().id())) {
            List<AttachedFile> files = earlier.letter().files();
            return OutgoingAttachmentCollector.kept(files.subList(earlier.ownFiles(), files.size()));
        }
        return attachments.allOf(original.email(), original.mail());
    }
}
