package org.mailfathom.mail.outlook;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.CharMatcher;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.mailfathom.platform.core.Texts;

/**
 * The people of a message. Within an Exchange organization they have X.500 names, such as {@code
 * /O=ACME/OU=EU/CN=RECIPIENTS/CN=KIM}. If the message gives no mail address for one anywhere, it becomes {@code
 * kim@acme.invalid}, which searches find and no reply reaches.
 *
 * @param sender who sent it on the author's behalf, or else the author again
 */
record MapiAddresses(
        List<Mailbox> author,
        List<Mailbox> sender,
        List<Mailbox> replyTo,
        List<Mailbox> to,
        List<Mailbox> cc,
        List<Mailbox> bcc) {
    private static final int MAX_RECIPIENTS = 20_000;
    private static final int RECIPIENT_TYPE = 0x0C15;
    private static final int REPLY_ENTRIES = 0x004F;
    private static final int CC = 2;
    private static final int BCC = 3;

    private static final Pattern ADDRESS =
            Pattern.compile("(?i)(?:smtp:)?['<]?([^\\s@<>(),;:\"\\[\\]]{1,200}@[^\\s@<>(),;:'\"/\\[\\]]{1,255})['>]?");
    private static final Pattern X500 = Pattern.compile("(?i)/o=([^/]*+).*/cn=([^/]*+)");

    record Mailbox(String name, String address) {}

    /** The ids of the properties that describe one person. */
    private record Ids(int name, int address, int smtpAddress, int searchKey) {}

    private static final Ids AUTHOR = new Ids(0x0042, 0x0065, 0x5D02, 0x003B);
    private static final Ids SENDER = new Ids(0x0C1A, 0x0C1F, 0x5D01, 0x0C1D);
    private static final Ids RECEIVER = new Ids(0x0040, 0x0076, 0x5D07, 0x0051);
    private static final Ids RECIPIENT = new Ids(MapiProperties.DISPLAY_NAME, 0x3003, 0x39FE, 0x300B);

    /** A person as stored. {@code own} is the address in the sender's system, and {@code smtp} may be empty. */
    private record Stored(String name, String own, String smtp) {
        static Stored of(MapiProperties properties, Ids ids) throws IOException {
            String name = properties.line(ids.name());
            String own = properties.line(ids.address());
            String key = properties.line(ids.searchKey()).toLowerCase(Locale.ROOT);
            return new Stored(
                    name,
                    own.toLowerCase(Locale.ROOT),
                    Stream.of(properties.line(ids.smtpAddress()), own, key, own.isEmpty() ? name : "")
                            .map(ADDRESS::matcher)
                            .filter(Matcher::matches)
                            .map(found -> found.group(1))
                            .findFirst()
                            .orElse(""));
        }

        List<Mailbox> resolve(Map<String, String> known) {
            return name.isEmpty() && own.isEmpty() && smtp.isEmpty()
                    ? List.of()
                    : List.of(new Mailbox(
                            Texts.abbreviated(name, 250), smtp.isEmpty() ? known.getOrDefault(own, standIn()) : smtp));
        }

        private String standIn() {
            Matcher x500 = X500.matcher(Texts.abbreviated(own, 1_000));
            return x500.matches()
                    ? slug(x500.group(2)) + "@" + slug(x500.group(1)) + ".invalid"
                    : slug(own.isEmpty() ? name : own) + "@unknown.invalid";
        }

        private static String slug(String text) {
            String slug = text.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]+", "-");
            slug = CharMatcher.is('-').trimFrom(slug.substring(0, Math.min(slug.length(), 63)));
            return slug.isEmpty() ? Integer.toHexString(text.hashCode()) : slug;
        }
    }

    static MapiAddresses of(MapiProperties message) throws IOException {
        List<MapiObject> rows = message.object().recipients();
        if (rows.size() > MAX_RECIPIENTS) {
            throw new OutlookLimitException("it has more than " + MAX_RECIPIENTS + " recipients");
        }
        ListMultimap<Integer, Stored> byType = ArrayListMultimap.create();
        for (MapiObject row : rows) {
            // The high bits are flags of a resend.
            byType.put((int) message.of(row).number(RECIPIENT_TYPE) & 0xF, Stored.of(message.of(row), RECIPIENT));
        }
        Stored author = Stored.of(message, AUTHOR);
        Stored sender = Stored.of(message, SENDER);
        Map<String, String> known = new HashMap<>();
        for (Stored person : Iterables.concat(List.of(author, sender, Stored.of(message, RECEIVER)), byType.values())) {
            if (!person.own().isEmpty() && !person.smtp().isEmpty()) {
                known.putIfAbsent(person.own(), person.smtp());
            }
        }
        IntFunction<List<Mailbox>> ofType = type -> byType.get(type).stream()
                .flatMap(person -> person.resolve(known).stream())
                .toList();
        List<Mailbox> from = author.resolve(known);
        List<Mailbox> by = sender.resolve(known);
        return new MapiAddresses(
                from.isEmpty() ? by : from,
                by.isEmpty() ? from : by,
                replyToOf(message),
                ofType.apply(1),
                ofType.apply(CC),
                ofType.apply(BCC));
    }

    /** Each entry holds a name, the type SMTP and an address as strings that end in NUL ([MS-OXCDATA] §2.2.5.1). */
    private static List<Mailbox> replyToOf(MapiProperties message) throws IOException {
        String entries = new String(message.bytes(REPLY_ENTRIES), ISO_8859_1);
        return Pattern.compile("SMTP\0([!-~]{3,320})\0|S\0M\0T\0P\0\0\0((?:[!-~]\0){3,320}+)")
                .matcher(entries)
                .results()
                .map(found -> requireNonNullElse(found.group(1), found.group(2)).replace("\0", ""))
                .filter(ADDRESS.asMatchPredicate())
                .map(address -> new Mailbox("", address))
                .toList();
    }
}
