package org.mailfathom.mail.compose;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.mailfathom.mail.mime.HeaderAddress;
import org.mailfathom.platform.blobs.AttachedFile;
import org.mailfathom.platform.core.Refusal;

/**
 * A campaign's mail, complete except for each person's values. The same values always give the same message.
 *
 * @param template has an empty id if it was written for this campaign alone
 * @param defaults for those who have no value of their own
 * @param fromStoredMail one of its files is an attachment of a stored mail, so its caller needed the read permission
 */
public record MailMerge(
        String accountId,
        HeaderAddress from,
        TemplateRevision template,
        Map<String, String> defaults,
        @Nullable MailSignature signature,
        List<AttachedFile> files,
        boolean fromStoredMail) {
    /** Gives nothing if SMTP cannot carry the address. */
    public static Optional<HeaderAddress> recipient(String address, @Nullable String name) {
        try {
            return Optional.of(RecipientAddressValidator.checked("to", new HeaderAddress(address, name)));
        } catch (Refusal unfit) {
            return Optional.empty();
        }
    }

    public boolean usesATemplate() {
        return !template.templateId().isEmpty();
    }

    /** Refuses a language that the template lacks. */
    public String languageFor(@Nullable String wanted) {
        return template.languageFor(usesATemplate() ? wanted : null);
    }

    public List<String> variablesIn(String language) {
        return template.in(language).check();
    }

    public MailMerge onlyIn(Set<String> languages) {
        return new MailMerge(
                accountId,
                from,
                new TemplateRevision(
                        template.templateId(),
                        template.name(),
                        template.revision(),
                        ImmutableMap.copyOf(Maps.filterKeys(template.languages(), languages::contains)),
                        template.savedAt()),
                defaults,
                signature,
                files,
                fromStoredMail);
    }

    /** Refuses values with which it cannot be written. */
    public OutgoingMessage messageFor(HeaderAddress person, String language, Map<String, String> values) {
        Map<String, String> all = new HashMap<>(defaults);
        all.putAll(values);
        TemplateText filled = template.in(language).fill(all);
        if (filled.plainTextBody().isBlank()) {
            throw Refusal.invalidArgument("The text would be blank.");
        }
        var html = new OutgoingTextAndHtml(filled.plainTextBody(), filled.htmlBody());
        OutgoingTextAndHtml signed = signature == null ? html : signature.appendTo(html);
        return new OutgoingMessage(
                from,
                List.of(person),
                List.of(),
                List.of(),
                filled.subject(),
                signed.text(),
                signed.html(),
                null,
                List.of(),
                files,
                List.of(),
                null,
                null);
    }
}
