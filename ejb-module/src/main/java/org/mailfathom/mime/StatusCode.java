package org.mailfathom.mime;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.mailfathom.kernel.Texts;

/** An enhanced status code (RFC 3463), such as 5.1.1. */
public record StatusCode(int kind, int subject, int detail) {
    /** Not within an IP address. */
    private static final Pattern CODE = Pattern.compile("(?<![\\d.])([245])\\.(\\d{1,3})\\.(\\d{1,3})(?!\\.?\\d)");

    private static final Pattern NO_SUCH_ADDRESS = Pattern.compile(
            "(?i)no (?:such )?(?:user|mailbox|recipient|address|account)|(?:unknown|invalid|unrouteable) (?:user|recipient|mailbox|address)|(?:does not|doesn't) have a \\S+ account"
                    + "|(?:user|recipient|mailbox|address|account) (?:unknown|not found|unavailable|does not exist|(?:is |has been )?disabled)");

    /**
     * Whether a server's words, with or without a code, say that the recipient does not exist. Exim checks the sender only at
     * RCPT, and then says the same of that address.
     */
    public static boolean saysNoSuchAddress(String words) {
        return !Texts.caseless(words).contains("sender")
                && in(words)
                        .filter(status -> !status.isVague())
                        .map(StatusCode::isOfNoSuchAddress)
                        .orElseGet(() -> NO_SUCH_ADDRESS.matcher(words).find());
    }

    public static Optional<StatusCode> in(String text) {
        return CODE.matcher(text)
                .results()
                .findFirst()
                .map(found -> new StatusCode(
                        Integer.parseInt(found.group(1)),
                        Integer.parseInt(found.group(2)),
                        Integer.parseInt(found.group(3))));
    }

    /** It says that the mail failed, and no more. */
    boolean isVague() {
        return subject == 0 || subject == 5 || (subject == 1 && detail == 0);
    }

    /** The recipient's mailbox or domain does not exist, or takes no mail. */
    boolean isOfNoSuchAddress() {
        return kind == 5
                && ((subject == 1 && List.of(1, 2, 3, 6, 10).contains(detail)) || (subject == 2 && detail == 1));
    }

    /** The sender has sent too much for now. Gmail says so with a permanent code. */
    public boolean saysTooMuch() {
        return subject == 4 && detail == 5;
    }

    /** In our own words: those of a bounce are an outsider's. */
    public String meaning() {
        if (isOfNoSuchAddress()) {
            return "There is no such address";
        }
        return switch (subject) {
            case 1 -> "An address was not accepted";
            case 2 -> detail == 2 ? "The mailbox is full" : "The mailbox does not take this mail";
            case 3 -> "The recipient's mail system does not take this mail";
            case 4 -> "The recipient's mail server could not be reached, or takes no mail for it";
            case 6 -> "The mail's content was not accepted";
            case 7 -> "It was blocked by a policy, or as spam";
            default -> "It could not be delivered";
        };
    }

    @Override
    public String toString() {
        return kind + "." + subject + "." + detail;
    }
}
