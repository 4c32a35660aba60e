package org.mailfathom.mail.mime;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Everything that is derived from the bytes of one mail. It is stored as JSON, under the component names. The lists that few
 * mails have are left out where they are empty, so a re-derivation need not rewrite the others.
 *
 * @param inlineImages the pictures that the body shows, which are not among the attachments
 * @param invitation the first event
 * @param authenticationResults topmost first
 */
public record ParsedMail(
        ParsedHeaders envelope,
        MailBody body,
        List<Attachment> attachments,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<Attachment> inlineImages,
        @Nullable CalendarInvitation invitation,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<CalendarInvitation> furtherInvitations,
        List<AuthenticationResult> authenticationResults,
        MailClassification traits,
        List<ParseLimitation> limitations) {

    /** The index of the first inline image. It is above that of any attachment, so neither kind shifts the other. */
    public static final int FIRST_INLINE_IMAGE = 5_000;

    /** What is kept of a mail that is too large to be mirrored. */
    public ParsedMail withHeadersOnly() {
        return new ParsedMail(
                envelope,
                new MailBody("", List.of(), false),
                List.of(),
                List.of(),
                null,
                List.of(),
                authenticationResults,
                traits,
                List.of(ParseLimitation.TOO_LARGE));
    }

    /** The same mail with other spans folded. */
    public ParsedMail withBody(MailBody other) {
        return new ParsedMail(
                envelope,
                other,
                attachments,
                inlineImages,
                invitation,
                furtherInvitations,
                authenticationResults,
                traits,
                limitations);
    }

    public ParsedMail withInvitations(List<CalendarInvitation> all) {
        return new ParsedMail(
                envelope,
                body,
                attachments,
                inlineImages,
                all.isEmpty() ? null : all.getFirst(),
                all.isEmpty() ? List.of() : List.copyOf(all.subList(1, all.size())),
                authenticationResults,
                traits,
                limitations);
    }

    public List<CalendarInvitation> invitations() {
        return Stream.concat(Stream.ofNullable(invitation), furtherInvitations.stream())
                .toList();
    }

    /** The attachments and then the inline images, by the index that an attachmentId holds. */
    public SortedMap<Integer, Attachment> files() {
        SortedMap<Integer, Attachment> files = new TreeMap<>();
        for (int index = 0; index < attachments.size(); index++) {
            files.put(index, attachments.get(index));
        }
        for (int number = 0; number < inlineImages.size(); number++) {
            files.put(FIRST_INLINE_IMAGE + number, inlineImages.get(number));
        }
        return files;
    }

    /** The attachment or inline image with an index that {@link #files} has. */
    public Attachment file(int index) {
        return index < FIRST_INLINE_IMAGE ? attachments.get(index) : inlineImages.get(index - FIRST_INLINE_IMAGE);
    }
}
