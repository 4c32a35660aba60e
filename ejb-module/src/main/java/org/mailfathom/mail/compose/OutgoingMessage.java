package org.mailfathom.mail.compose;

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
        List<AttachedFile> files) {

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
