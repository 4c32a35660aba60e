package org.mailfathom.mail.compose;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.hash.Hashing;
import com.google.common.io.ByteSource;
import com.google.common.io.CountingOutputStream;
import jakarta.activation.DataHandler;
import jakarta.activation.DataSource;
import jakarta.inject.Inject;
import jakarta.mail.MessagingException;
import jakarta.mail.Part;
import jakarta.mail.Session;
import jakarta.mail.internet.MimeBodyPart;
import jakarta.mail.internet.MimeMessage;
import jakarta.mail.internet.MimeMultipart;
import jakarta.mail.internet.MimePart;
import jakarta.mail.internet.MimeUtility;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.eclipse.angus.mail.util.CRLFOutputStream;
import org.mailfathom.mail.mailbox.RawMailStore;
import org.mailfathom.platform.blobs.AttachedFile;
import org.mailfathom.platform.blobs.FileStore;
import org.mailfathom.platform.config.Settings;
import org.mailfathom.platform.core.Component;
import org.mailfathom.platform.encryption.ScratchFile;

/** Writes an outgoing message as 7-bit MIME, except that an address may be UTF-8 (RFC 6532). The same message and stamp always give the same bytes. Attachments are streamed. */
@Component
public final class MimeMessageWriter {
    private static final DateTimeFormatter DATE = DateTimeFormatter.ofPattern("EEE, d MMM yyyy HH:mm:ss Z", Locale.US);

    /**
     * The headers that are settled only when a mail is written.
     *
     * @param ownCopy for Drafts and Sent: only there does a mail name its Bcc
     * @param unsubscribeUris for a campaign's mail, the URIs by which its recipient unsubscribes
     */
    public record Stamp(String messageId, Instant date, boolean ownCopy, List<String> unsubscribeUris) {
        public Stamp(String messageId, Instant date, boolean ownCopy) {
            this(messageId, date, ownCopy, List.of());
        }
    }

    @Inject
    Settings settings;

    @Inject
    FileStore files;

    @Inject
    RawMailStore rawMail;

    /** Writes the whole mail to a file before any of it goes to a server, so that a fault of ours never cuts a mail short. */
    public ScratchFile spool(OutgoingMessage mail, Stamp stamp) throws IOException {
        ScratchFile spoolFile = rawMail.scratchFile();
        try (OutputStream out = spoolFile.sink().openBufferedStream()) {
            write(mail, stamp, out);
        } catch (IOException | RuntimeException e) {
            spoolFile.close();
            throw e;
        }
        return spoolFile;
    }

    public long sizeOf(OutgoingMessage mail, Stamp stamp) {
        try (var counting = new CountingOutputStream(OutputStream.nullOutputStream())) {
            write(mail, stamp, counting);
            return counting.getCount();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void write(OutgoingMessage mail, Stamp stamp, OutputStream out) throws IOException {
        var message = new MimeMessage((Session) null) {
            @Override
            protected void updateMessageID() throws MessagingException {
                setHeader("Message-ID", HeaderEncoder.messageIds(List.of(stamp.messageId())));
            }
        };
        // With no To at all, some servers add one that names the Bcc.
        boolean onlyBcc = mail.to().isEmpty() && mail.cc().isEmpty() && !stamp.ownCopy();
        try {
            setHeader(
                    message,
                    "Date",
                    DATE.format(stamp.date().atZone(settings.server().timeZone())));
            setHeader(message, "From", HeaderEncoder.addresses(List.of(mail.from())));
            setHeader(message, "To", onlyBcc ? "undisclosed-recipients:;" : HeaderEncoder.addresses(mail.to()));
            setHeader(message, "Cc", HeaderEncoder.addresses(mail.cc()));
            setHeader(message, "Bcc", stamp.ownCopy() ? HeaderEncoder.addresses(mail.bcc()) : "");
            setHeader(message, "Subject", HeaderEncoder.text("Subject", mail.subject()));
            setHeader(message, "In-Reply-To", mail.inReplyTo() == null ? "" : "<" + mail.inReplyTo() + ">");
            setHeader(message, "References", HeaderEncoder.messageIds(mail.references()));
            if (!stamp.unsubscribeUris().isEmpty()) {
                setListHeaders(message, stamp.unsubscribeUris());
            }
            List<AttachedFile> shown = mail.inlineImages().stream()
                    .map(image -> mail.files().get(image.file()))
                    .toList();
            List<AttachedFile> attached =
                    mail.files().stream().filter(file -> !shown.contains(file)).toList();
            if (attached.isEmpty()) {
                setBody(message, mail, shown, stamp);
            } else {
                var mixed = new Parts("mixed", stamp);
                setBody(mixed.add(), mail, shown, stamp);
                for (AttachedFile file : attached) {
                    setFile(mixed.add(), file, Part.ATTACHMENT);
                }
                message.setContent(mixed);
            }
            message.writeTo(new CRLFOutputStream(out));
        } catch (MessagingException e) {
            throw new IOException("A mail could not be written", e);
        }
    }

    private static void setHeader(MimeMessage message, String name, String value) throws MessagingException {
        if (!value.isEmpty()) {
            message.setHeader(name, value);
        }
    }

    /** RFC 2369 and RFC 8058. Precedence keeps vacation notices away (RFC 3834 §2). */
    private static void setListHeaders(MimeMessage message, List<String> uris) throws MessagingException {
        message.setHeader(
                "List-Unsubscribe", uris.stream().map(uri -> "<" + uri + ">").collect(joining(",\r\n ")));
        if (uris.getFirst().startsWith("https:")) {
            message.setHeader("List-Unsubscribe-Post", "List-Unsubscribe=One-Click");
        }
        message.setHeader("Precedence", "bulk");
    }

    private void setBody(MimePart part, OutgoingMessage mail, List<AttachedFile> pictures, Stamp stamp)
            throws MessagingException {
        if (mail.html() == null && mail.invitationResponse() == null) {
            setText(part, "text/plain", mail.text());
            return;
        }
        var alternatives = new Parts("alternative", stamp);
        setText(alternatives.add(), "text/plain", mail.text());
        if (mail.html() instanceof String html) {
            setHtml(alternatives.add(), html, pictures, stamp);
        }
        if (mail.invitationResponse() instanceof InvitationResponse response) {
            setText(alternatives.add(), "text/calendar; method=REPLY", response.calendar()); // RFC 6047 §2.4
        }
        part.setContent(alternatives);
    }

    /** RFC 2387. */
    private void setHtml(MimePart part, String html, List<AttachedFile> pictures, Stamp stamp)
            throws MessagingException {
        if (pictures.isEmpty()) {
            setText(part, "text/html", html);
            return;
        }
        var related = new Parts("related; type=\"text/html\"", stamp);
        setText(related.add(), "text/html", html);
        Set<String> written = new HashSet<>();
        for (AttachedFile picture : pictures) {
            if (written.add(picture.contentId())) {
                MimePart image = related.add();
                setFile(image, picture, Part.INLINE);
                image.setHeader("Content-ID", "<" + picture.contentId() + ">");
            }
        }
        part.setContent(related);
    }

    private static void setText(MimePart part, String type, String text) throws MessagingException {
        var source = new Source(
                type + "; charset=UTF-8",
                ByteSource.wrap((text + "\n").replace("\n", "\r\n").getBytes(UTF_8)));
        set(part, source, isSevenBit(source) ? "7bit" : "quoted-printable");
    }

    private void setFile(MimePart part, AttachedFile file, String disposition) throws MessagingException {
        ByteSource bytes = files.bytesOf(file.content());
        // RFC 2046 §5 allows no base64 for these types. A mail that needs it goes as a file, which opens by its name.
        boolean composite = file.mediaType().matches("(?i)(message|multipart)/.*");
        boolean asMail =
                file.mediaType().equalsIgnoreCase("message/rfc822") && isSevenBit(new Source(file.mediaType(), bytes));
        set(
                part,
                new Source(composite && !asMail ? "application/octet-stream" : file.mediaType(), bytes),
                asMail ? "7bit" : "base64");
        part.setHeader("Content-Disposition", disposition + HeaderEncoder.parameter("filename", file.fileName()));
    }

    private static boolean isSevenBit(Source source) {
        return MimeUtility.getEncoding(source).equals("7bit");
    }

    private static void set(MimePart part, Source source, String encoding) throws MessagingException {
        part.setDataHandler(new DataHandler(source));
        part.setHeader("Content-Type", source.type());
        part.setHeader("Content-Transfer-Encoding", encoding);
    }

    private static final class Parts extends MimeMultipart {
        /** The boundary comes from the Message-ID, which nobody knew when the text was written. */
        Parts(String subtype, Stamp stamp) {
            String boundary = Hashing.sha256()
                    .hashString(subtype + stamp.messageId(), UTF_8)
                    .toString()
                    .substring(0, 32);
            contentType = "multipart/" + subtype + ";\r\n boundary=\"=_" + boundary + "\"";
        }

        MimeBodyPart add() throws MessagingException {
            var part = new MimeBodyPart();
            addBodyPart(part);
            return part;
        }
    }

    private record Source(String type, ByteSource bytes) implements DataSource {
        @Override
        public InputStream getInputStream() throws IOException {
            return bytes.openStream();
        }

        @Override
        public OutputStream getOutputStream() {
            throw new UnsupportedOperationException();
        }

        @Override
        public String getContentType() {
            return type;
        }

        @Override
        public String getName() {
            return "";
        }
    }
}
