package org.mailfathom.mail.mime;

import java.util.ArrayList;
import java.util.List;
import org.mailfathom.platform.core.UntrustedTextCleaner;

/**
 * Parses an address header (RFC 5322 §3.4) and flattens its groups. Names are decoded only after the header is split,
 * so an encoded word cannot add an address.
 *
 * <p>The libraries' lenient parsers return wrong addresses. Both make a recipient "Doe" of {@code Doe, Jane <j@x>}.
 * Mime4j 0.8.15 cuts the end off an address whose name is not ASCII, and drops a name in a comment. Jakarta Mail 2.1.5
 * takes all of {@code Jira: Ann <a@x>} for the address, and needs quadratic time for unclosed brackets (a second for 64
 * KB).
 */
final class AddressListParser {
    private static final int MAX_ENCODED_NAME_LENGTH = 4_096;

    private final String charset;
    private final List<HeaderAddress> addresses = new ArrayList<>();

    /**
     * The text outside angle brackets: {@code phrase} is unquoted for use as a name, {@code words} keep their quotes
     * for use as an address.
     */
    private final StringBuilder phrase = new StringBuilder();

    private final List<String> words = new ArrayList<>();
    private final StringBuilder word = new StringBuilder();
    private String comment = "";
    private String nameBeforeComma = "";
    private boolean hasAt;
    private boolean afterBrackets;
    private int mailboxCount;

    /** {@code charset} is used for names with raw 8-bit bytes. */
    AddressListParser(List<String> headers, String charset) {
        this.charset = charset;
        headers.forEach(this::read);
    }

    List<HeaderAddress> addresses() {
        return List.copyOf(addresses);
    }

    /** How many mailboxes the headers name, including those that were dropped as too long or too many. */
    int mailboxCount() {
        return mailboxCount;
    }

    private void read(String header) {
        boolean quotesClose = true;
        boolean commentsClose = true;
        int lastGroupEnd = header.lastIndexOf(';');
        int at = 0;
        while (at < header.length()) {
            char c = header.charAt(at);
            int end = at + 1;
            if ((c == '"' && quotesClose) || (c == '(' && commentsClose)) {
                int close = HeaderSyntax.endOf(header, at);
                if (close < 0) {
                    quotesClose &= c != '"';
                    commentsClose &= c != '(';
                } else {
                    end = close;
                    readQuotedOrComment(header.substring(at, end));
                }
            } else if (c == '<') {
                end = endOfBrackets(header, at);
                readBracketed(header.substring(at + 1, header.charAt(end - 1) == '>' ? end - 1 : end));
            } else if (c == ',' || c == ';') {
                endMailbox(c == ',');
            } else if (c == ':' && !hasAt && !isInEncodedWord() && at < lastGroupEnd) {
                clear(); // the name of a group
            } else if (c == ' ' || c == '\t') {
                endWord();
                phrase.append(' ');
            } else {
                hasAt |= c == '@';
                word.append(c);
                phrase.append(c);
            }
            at = end;
        }
        endMailbox(false);
    }

    private boolean isInEncodedWord() {
        return word.length() > 1 && word.charAt(0) == '=' && word.charAt(1) == '?';
    }

    private static int endOfBrackets(String header, int start) {
        for (int at = start + 1; at < header.length(); at++) {
            if (header.charAt(at) == '>') {
                return at + 1;
            }
            if (header.charAt(at) == '<') {
                return at;
            }
        }
        return header.length();
    }

    private void readQuotedOrComment(String text) {
        String inside = HeaderSyntax.unescape(text.substring(1, text.length() - 1));
        if (text.charAt(0) == '"') {
            word.append(text);
            phrase.append(inside);
        } else {
            comment = inside;
            if (!phrase.isEmpty()) {
                phrase.append('(').append(inside).append(')');
            }
        }
    }

    private void readBracketed(String inside) {
        String address = HeaderSyntax.withoutComments(inside).strip();
        if (address.startsWith("@") || address.startsWith("mailto:")) { // a source route (RFC 5322 §4.4), or a link
            address = address.substring(address.indexOf(':') + 1);
        }
        String name = phrase.toString().isBlank() ? comment : phrase.toString();
        if (!address.isEmpty()) {
            add(address, nameBeforeComma.isEmpty() ? name : nameBeforeComma + "," + name);
        }
        nameBeforeComma = "";
        clear();
        afterBrackets = true;
    }

    private void endMailbox(boolean atComma) {
        endWord();
        String unquotedName = "";
        if (hasAt) {
            addBareAddresses();
        } else if (!afterBrackets && atComma) {
            unquotedName = phrase.toString(); // Doe, Jane <jane@example.org>, with its quotes left out
        } else if (!afterBrackets && mailboxCount == 0 && words.size() == 1 && isLocalName(words.getFirst())) {
            add(words.getFirst(), comment);
        }
        nameBeforeComma = unquotedName.strip();
        afterBrackets = false;
        clear();
    }

    /** Mail from cron or a mailer daemon may have no domain. */
    private static boolean isLocalName(String word) {
        return word.chars().allMatch(c -> c < 0x80 && (Character.isLetterOrDigit(c) || "-_.".indexOf(c) >= 0));
    }

    private void addBareAddresses() {
        List<String> joined =
                HeaderSyntax.split(String.join(" ", words).replace(" @", "@").replace("@ ", "@"), ' ');
        List<String> found = new ArrayList<>();
        List<String> others = new ArrayList<>();
        for (String one : joined) {
            (one.contains("@") && !one.endsWith("\"") ? found : others).add(one);
        }
        String name = comment.isEmpty() && found.size() == 1
                ? String.join(" ", others).replace("\"", "")
                : comment;
        for (String address : found) {
            add(address, name);
        }
    }

    private void add(String rawAddress, String rawName) {
        mailboxCount++;
        // An overlong address is dropped, because a truncated one could belong to somebody else.
        if (addresses.size() >= MimeParserLimits.MAX_ADDRESSES
                || rawAddress.length() > MimeParserLimits.MAX_ADDRESS_LENGTH) {
            return;
        }
        String name = UntrustedTextCleaner.line(
                EncodedWordDecoder.decode(UntrustedTextCleaner.cut(rawName, MAX_ENCODED_NAME_LENGTH), charset),
                MimeParserLimits.MAX_DISPLAY_NAME_LENGTH);
        // Outlook puts names in single quotes, and others encode the double ones.
        if (name.length() > 1
                && "'\"".indexOf(name.charAt(0)) >= 0
                && name.indexOf(name.charAt(0), 1) == name.length() - 1) {
            name = name.substring(1, name.length() - 1).strip();
        }
        addresses.add(new HeaderAddress(
                markInvisible(EncodedWordDecoder.decodeRaw(rawAddress, charset)), name.isEmpty() ? null : name));
    }

    /** Marks invisible characters, since removing them could turn a look-alike into the address that it imitates. */
    private static String markInvisible(String address) {
        if (HeaderSyntax.isPrintableAscii(address)) {
            return address;
        }
        var marked = new StringBuilder();
        address.codePoints()
                .forEach(c -> marked.appendCodePoint(
                        (c >= ' ' && c <= '~')
                                        || !UntrustedTextCleaner.line(Character.toString(c))
                                                .isEmpty()
                                ? c
                                : 0xFFFD));
        return UntrustedTextCleaner.normalize(marked.toString());
    }

    private void endWord() {
        if (!word.isEmpty()) {
            words.add(word.toString());
            word.setLength(0);
        }
    }

    private void clear() {
        phrase.setLength(0);
        word.setLength(0);
        words.clear();
        comment = "";
        hasAt = false;
    }
}
