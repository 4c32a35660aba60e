package org.mailfathom.mail.outlook;

import static java.util.stream.Collectors.joining;

import com.google.common.base.CharMatcher;
import com.google.common.collect.Lists;
import java.io.IOException;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.james.mime4j.codec.EncoderUtil;
import org.apache.james.mime4j.util.MimeUtil;
import org.mailfathom.platform.core.Texts;

/**
 * Writes a message's headers. Those that it arrived with are kept, and the others come from its properties, as for
 * sent mail and mail that never left Exchange.
 */
final class MimeHeaderBuilder {
    static final int SUBJECT = 0x0037;

    private static final int IMPORTANCE = 0x0017;
    private static final int CONVERSATION_INDEX = 0x0071;
    private static final int TRANSPORT_HEADERS = 0x007D;
    private static final int MESSAGE_ID = 0x1035;
    private static final int REFERENCES = 0x1039;
    private static final int IN_REPLY_TO = 0x1042;
    private static final int HIGH = 2;
    private static final int MAX_SUBJECT_LENGTH = 2_000;

    private static final DateTimeFormatter DATE =
            DateTimeFormatter.ofPattern("EEE, d MMM uuuu HH:mm:ss Z", Locale.US).withZone(ZoneOffset.UTC);
    private static final Pattern FIELD_NAME = Pattern.compile("([!-9;-~]++):");

    /** These describe or sign the body as it travelled, which Outlook has not kept. */
    private static final Pattern OUTDATED = Pattern.compile(
            "content-(?!language).*|mime-version|dkim-signature|domainkey-signature|x-ms-tnef-correlator");

    private record Field(String name, StringBuilder text) {}

    private final List<Field> fields = new ArrayList<>();

    private MimeHeaderBuilder() {}

    static String of(MapiProperties message, MapiAddresses people) throws IOException {
        var headers = new MimeHeaderBuilder();
        headers.keep(message.text(TRANSPORT_HEADERS));
        boolean travelled = headers.hasAddress("From");
        headers.addresses("From", people.author());
        if (!travelled && !addressesOf(people.sender()).equals(addressesOf(people.author()))) {
            headers.addresses("Sender", people.sender());
        }
        headers.addresses("Reply-To", people.replyTo());
        headers.addresses("To", people.to());
        headers.addresses("Cc", people.cc());
        headers.addresses("Bcc", people.bcc());
        headers.replace("Subject", encoded(subjectOf(message)));
        headers.add(
                "Date",
                message.time(OutlookItem.SENT_AT, OutlookItem.DELIVERED_AT, OutlookItem.CREATED_AT)
                        .map(DATE::format)
                        .orElse(""));
        headers.add("Message-ID", message.line(MESSAGE_ID));
        headers.add("In-Reply-To", message.line(IN_REPLY_TO));
        headers.add("References", message.line(REFERENCES));
        headers.add("Thread-Index", Base64.getEncoder().encodeToString(message.bytes(CONVERSATION_INDEX)));
        headers.add("Importance", message.number(IMPORTANCE) == HIGH ? "high" : "");
        headers.add("MIME-Version", "1.0");
        return headers.fields.stream().map(field -> field.text() + "\r\n").collect(joining());
    }

    /** In a PST, two characters before the subject give the length of its prefix, such as "RE: ". */
    static String subjectOf(MapiProperties message) throws IOException {
        String subject = message.text(SUBJECT);
        return Texts.abbreviated(
                CharMatcher.javaIsoControl()
                        .replaceFrom(
                                subject.startsWith("\1") ? subject.substring(Math.min(2, subject.length())) : subject,
                                ' ')
                        .strip(),
                MAX_SUBJECT_LENGTH);
    }

    /** Exchange 2003 writes a title above the headers, and those of each part below them. */
    private void keep(String stored) {
        Field current = null;
        for (String line :
                stored.strip().lines().takeWhile(one -> !one.isEmpty()).toList()) {
            Matcher name = FIELD_NAME.matcher(line);
            if (name.lookingAt()) {
                current = new Field(name.group(1), new StringBuilder(line));
                if (!OUTDATED.matcher(current.name().toLowerCase(Locale.ROOT)).matches()) {
                    fields.add(current);
                }
            } else if (current != null && !line.isBlank() && (line.startsWith(" ") || line.startsWith("\t"))) {
                current.text().append("\r\n").append(line);
            }
        }
    }

    /** Exchange may write a header with names alone. */
    private void addresses(String name, List<MapiAddresses.Mailbox> people) {
        if (!hasAddress(name)) {
            replace(name, people.stream().map(MimeHeaderBuilder::mailbox).collect(joining(", ")));
        }
    }

    private boolean hasAddress(String name) {
        return named(name).anyMatch(field -> field.text().indexOf("@") >= 0);
    }

    private void replace(String name, String value) {
        if (!value.isEmpty()) {
            fields.removeIf(field -> field.name().equalsIgnoreCase(name));
            add(name, value);
        }
    }

    private void add(String name, String value) {
        if (!value.isEmpty() && named(name).findAny().isEmpty()) {
            fields.add(new Field(name, new StringBuilder(MimeUtil.fold(name + ": " + value, 0))));
        }
    }

    private Stream<Field> named(String name) {
        return fields.stream().filter(field -> field.name().equalsIgnoreCase(name));
    }

    private static List<String> addressesOf(List<MapiAddresses.Mailbox> people) {
        return Lists.transform(people, person -> person.address().toLowerCase(Locale.ROOT));
    }

    private static String mailbox(MapiAddresses.Mailbox person) {
        return person.name().isEmpty() || person.name().equalsIgnoreCase(person.address())
                ? person.address()
                : EncoderUtil.encodeAddressDisplayName(person.name()) + " <" + person.address() + ">";
    }

    private static String encoded(String text) {
        return EncoderUtil.encodeIfNecessary(text, EncoderUtil.Usage.TEXT_TOKEN, "Subject: ".length());
    }
}
