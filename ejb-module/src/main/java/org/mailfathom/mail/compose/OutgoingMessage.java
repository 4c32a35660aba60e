package org.mailfathom.mail.compose;

import com.google.common.base.CharMatcher;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.mailfathom.mail.mime.HeaderAddress;
import org.mailfathom.platform.blobs.AttachedFile;
import org.mailfathom.platform.blobs.StoredFile;
import org.mailfathom.platform.core.Texts;

/**
 * The complete, checked content of an outgoing mail. {@link MimeMessageWriter} makes its bytes from this alone, and a review shows it.
 *
 * @param text with the signature and what is quoted, and LF line ends
 * @param references message ids with no brackets; the last is the one that it replies to, unless it is a forward
 * @param inlineImages those of the files that the HTML shows
 * @param removedImagesNotice for the caller and the reviewer, if a {@code cid:} named no picture. It is not sent
 */
public record OutgoingMessage(
        HeaderAddress from,
        List<HeaderAddress> to,
        List<HeaderAddress> cc,
        List<HeaderAddress> bcc,
        String subject,
        String text,
        @Nullable String html,
        @Nullable String inReplyTo,
        List<String> references,
        List<AttachedFile> files,
        List<InlineImage> inlineImages,
        @Nullable String removedImagesNotice,
        @Nullable InvitationResponse invitationResponse) {
    /** {@code reference} is what its caller wrote after {@code cid:}, and {@code file} is a position among the files. */
    public record InlineImage(String reference, int file) {}

    /** Whether a header has an address beyond ASCII, so that the mail needs SMTPUTF8 (RFC 6531) for any recipient. */
    public boolean hasUtf8Headers() {
        return Stream.of(to, cc, List.of(from))
                .flatMap(List::stream)
                .anyMatch(one -> !CharMatcher.ascii().matchesAllOf(one.address()));
    }

    /** The addresses in To, Cc and Bcc. None appears twice. */
    public List<String> recipients() {
        return Stream.of(to, cc, bcc)
                .flatMap(List::stream)
                .map(HeaderAddress::address)
                .toList();
    }

    public List<StoredFile> storedFiles() {
        return files.stream().map(AttachedFile::content).toList();
    }

    /** Random, and at the sender's domain: it names neither this machine nor its user. */
    public String newMessageId() {
        return newMessageId(from);
    }

    public static String newMessageId(HeaderAddress sender) {
        return UUID.randomUUID() + "@" + Texts.domainOf(sender.address());
    }
}
