package org.mailfathom.mfctl.sample;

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
import java.util.Objects;
import java.util.Properties;
import org.mailfathom.mfctl.sample.Letter.Body;

/** Writes a letter as the bytes that a mail server would store. */
final class Mime {
    private static final Session SESSION = Session.getInstance(new Properties());
    private static final DateTimeFormatter DATE = DateTimeFormatter.ofPattern("EEE, d MMM uuuu HH:mm:ss Z", Locale.US);
    private static final String LOGO = "logo@paperkite.example";

    private Mime() {}

    static byte[] of(Letter letter) {
        try {
            var out = new ByteArrayOutputStream();
            if (!letter.from().isAnn()) {
                // Only the topmost result is the receiving server's own (RFC 8601 §5).
                var result = "Authentication-Results: mx.example.org; dmarc=" + letter.dmarc() + " header.from="
                        + letter.from().domain() + "\r\n";
                out.write(result.getBytes(US_ASCII));
            }
            message(letter).writeTo(out);
            return out.toByteArray();
        } catch (MessagingException | IOException e) {
            throw new IllegalStateException("Cannot write the sample mail " + letter.messageId(), e);
        }
    }

    private static MimeMessage message(Letter letter) throws MessagingException, IOException {
        var message = new MimeMessage(SESSION) {
            // The default would put the user's and the machine's name in the id.
            @Override
            protected void updateMessageID() throws MessagingException {
                setHeader("Message-ID", letter.messageId());
            }
        };
        message.setHeader("Date", DATE.format(letter.sentAt()));
        message.setFrom(address(letter.from()));
        for (var person : letter.to()) {
            message.addRecipient(RecipientType.TO, address(person));
        }
        for (var person : letter.cc()) {
            message.addRecipient(RecipientType.CC, address(person));
        }
        message.setSubject(letter.subject(), "UTF-8");
        var references = letter.references();
        if (!references.isEmpty()) {
            message.setHeader("In-Reply-To", references.getLast());
            message.setHeader("References", MimeUtility.fold("References: ".length(), String.join(" ", references)));
        }
        for (var list : List.of(letter.from(), letter.to().getFirst())) {
            if (list.listId() != null) {
                message.setHeader("List-Id", list.name() + " <" + list.listId() + ">");
                message.setHeader(
                        "List-Unsubscribe",
                        "<"
                                + Objects.requireNonNullElse(
                                        list.unsubscribe(), "https://" + list.domain() + "/unsubscribe")
                                + ">");
                if (!list.equals(letter.from())) {
                    message.setHeader("List-Post", "<mailto:" + list.address() + ">");
                }
            }
        }

        var parts = new ArrayList<>(List.of(body(letter.body())));
        for (var enclosure : letter.enclosures()) {
            parts.add(file(enclosure, Part.ATTACHMENT));
        }
        var content = combine("mixed", parts);
        message.setDataHandler(content.getDataHandler());
        return message;
    }

    private static MimeBodyPart body(Body body) throws MessagingException {
        var forms = new ArrayList<MimeBodyPart>();
        if (body.text() != null) {
            forms.add(part(Enclosure.text("", "text/plain", body.text())));
        }
        if (body.html() != null) {
            forms.add(html(body.html()));
        }
        return combine("alternative", forms);
    }

    private static MimeBodyPart html(String html) throws MessagingException {
        var page = part(Enclosure.text("", "text/html", "<html><body>\n" + html + "\n</body></html>"));
        if (!html.contains("cid:" + LOGO)) {
            return page;
        }
        var logo = file(new Enclosure("logo.png", "image/png", Entry.resource("logo.png")), Part.INLINE);
        logo.setContentID("<" + LOGO + ">");
        return combine("related", List.of(page, logo));
    }

    private static MimeBodyPart combine(String subtype, List<MimeBodyPart> parts) throws MessagingException {
        if (parts.size() == 1) {
            return parts.getFirst();
        }
        var whole = new MimeBodyPart();
        whole.setContent(new MimeMultipart(subtype, parts.toArray(MimeBodyPart[]::new)));
        return whole;
    }

    private static MimeBodyPart file(Enclosure enclosure, String disposition) throws MessagingException {
        var part = part(enclosure);
        part.setDisposition(disposition);
        part.setFileName(enclosure.name());
        return part;
    }

    private static MimeBodyPart part(Enclosure enclosure) throws MessagingException {
        var part = new MimeBodyPart();
        part.setDataHandler(new DataHandler(new ByteArrayDataSource(enclosure.bytes(), enclosure.type())));
        return part;
    }

    private static InternetAddress address(Person person) throws IOException {
        return new InternetAddress(person.address(), person.name(), "UTF-8");
    }
}
