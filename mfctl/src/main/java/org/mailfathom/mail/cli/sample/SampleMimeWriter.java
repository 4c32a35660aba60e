package org.mailfathom.mail.cli.sample;

import static java.nio.charset.StandardCharsets.US_ASCII;

import jakarta.activation.DataHandler;
import jakarta.mail.Message.RecipientType;
import jakarta.mail.MessagingException;
import jakarta.mail.Part;
import jakarta.mail.Session;
import jakarta.mail.internet.InternetAddress;
import jakarta.mail.internet.MimeBodyPart;
import jakarta.mail.internet.MimeMessage;
import jakarta.mail.internet.MimeMultipart;
import jakarta.mail.internet.MimeUtility;
import jakarta.mail.util.ByteArrayDataSource;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import org.mailfathom.mail.cli.sample.SampleMessage.Body;

/** Writes a sample mail with Jakarta Mail, as the bytes that a mail server would store. */
final class SampleMimeWriter {
    private static final Session SESSION = Session.getInstance(new Properties());
    private static final DateTimeFormatter DATE = DateTimeFormatter.ofPattern("EEE, d MMM uuuu HH:mm:ss Z", Locale.US);

    /** The pictures among the resources, by the Content-ID under which a sample's HTML shows them. */
    private static final Map<String, String> PICTURES =
            Map.of("logo@paperkite.example", "logo.png", "screenshot@ternalder.example", "cutter.png");

    private SampleMimeWriter() {}

    static byte[] of(SampleMessage sample) {
        try {
            var out = new ByteArrayOutputStream();
            if (!sample.from().isAnn()) {
                // Only the topmost result is the receiving server's own (RFC 8601 §5).
                var result = "Authentication-Results: mx.example.org; dmarc=" + sample.dmarc() + " header.from="
                        + sample.from().domain() + "\r\n";
                out.write(result.getBytes(US_ASCII));
            }
            message(sample).writeTo(out);
            return out.toByteArray();
        } catch (MessagingException | IOException e) {
            throw new IllegalStateException("Cannot write the sample mail " + sample.messageId(), e);
        }
    }

    private static MimeMessage message(SampleMessage sample) throws MessagingException, IOException {
        var message = new MimeMessage(SESSION) {
            // The default would put the user's and the machine's name in the id.
            @Override
            protected void updateMessageID() throws MessagingException {
                setHeader("Message-ID", sample.messageId());
            }
        };
        message.setHeader("Date", DATE.format(sample.sentAt()));
        message.setFrom(address(sample.from()));
        for (var person : sample.to()) {
            message.addRecipient(RecipientType.TO, address(person));
        }
        for (var person : sample.cc()) {
            message.addRecipient(RecipientType.CC, address(person));
        }
        message.setSubject(sample.subject(), "UTF-8");
        var references = sample.references();
        if (!references.isEmpty()) {
            message.setHeader("In-Reply-To", references.getLast());
            message.setHeader("References", MimeUtility.fold("References: ".length(), String.join(" ", references)));
        }
        for (var list : List.of(sample.from(), sample.to().getFirst())) {
            if (list.list() != null) {
                message.setHeader("List-Id", list.name() + " <" + list.list() + ">");
                message.setHeader(
                        "List-Unsubscribe",
                        "<"
                                + Objects.requireNonNullElse(
                                        list.unsubscribe(), "https://" + list.domain() + "/unsubscribe")
                                + ">");
                if (!list.equals(sample.from())) {
                    message.setHeader("List-Post", "<mailto:" + list.address() + ">");
                }
            }
        }

        var parts = new ArrayList<>(List.of(body(sample.body())));
        for (var sampleAttachment : sample.attachments()) {
            parts.add(file(sampleAttachment, Part.ATTACHMENT));
        }
        var content = combine("mixed", parts);
        message.setDataHandler(content.getDataHandler());
        return message;
    }

    private static MimeBodyPart body(Body body) throws MessagingException, IOException {
        var forms = new ArrayList<MimeBodyPart>();
        if (body.text() != null) {
            forms.add(part(SampleAttachment.text("", "text/plain", body.text())));
        }
        if (body.html() != null) {
            forms.add(html(body.html()));
        }
        return combine("alternative", forms);
    }

    private static MimeBodyPart html(String html) throws MessagingException, IOException {
        var page = part(SampleAttachment.text("", "text/html", "<html><body>\n" + html + "\n</body></html>"));
        var parts = new ArrayList<>(List.of(page));
        for (var picture : PICTURES.entrySet()) {
            if (html.contains("cid:" + picture.getKey())) {
                String name = picture.getValue();
                var part =
                        file(new SampleAttachment(name, "image/png", SampleMessageLoader.resource(name)), Part.INLINE);
                part.setContentID("<" + picture.getKey() + ">");
                parts.add(part);
            }
        }
        return combine("related", parts);
    }

    private static MimeBodyPart combine(String subtype, List<MimeBodyPart> parts) throws MessagingException {
        if (parts.size() == 1) {
            return parts.getFirst();
        }
        var whole = new MimeBodyPart();
        whole.setContent(new MimeMultipart(subtype, parts.toArray(MimeBodyPart[]::new)));
        return whole;
    }

    private static MimeBodyPart file(SampleAttachment sampleAttachment, String disposition) throws MessagingException {
        var part = part(sampleAttachment);
        part.setDisposition(disposition);
        part.setFileName(sampleAttachment.name());
        return part;
    }

    private static MimeBodyPart part(SampleAttachment sampleAttachment) throws MessagingException {
        var part = new MimeBodyPart();
        part.setDataHandler(
                new DataHandler(new ByteArrayDataSource(sampleAttachment.bytes(), sampleAttachment.type())));
        return part;
    }

    private static InternetAddress address(SamplePerson person) throws IOException {
        return new InternetAddress(person.address(), person.name(), "UTF-8");
    }
}
