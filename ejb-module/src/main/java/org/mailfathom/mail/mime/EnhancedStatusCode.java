package org.mailfathom.mail.mime;

import com.google.common.base.CharMatcher;
import java.util.Optional;
import java.util.regex.Pattern;

/** An enhanced status code (RFC 3463), such as 5.1.1. */
public record EnhancedStatusCode(int kind, int subject, int detail) {
    /** A failure with no cause given. */
    static final EnhancedStatusCode FAILED = new EnhancedStatusCode(5, 0, 0);

    /** The lookarounds keep it from matching inside an IP address. */
    private static final Pattern CODE = Pattern.compile("(?<![\\d.])([245])\\.(\\d{1,3})\\.(\\d{1,3})(?!\\.?\\d)");

    /** What stands in an address or a link says nothing of the cause. */
    private static final Pattern ADDRESS_OR_LINK = Pattern.compile("(?<!\\S)(?=\\S*(?:@|://))\\S++");

    private static final Pattern NO_SUCH_ADDRESS = Pattern.compile(
            "(?i)\\b(?:no such (?:user|mailbox|recipient|address|account)|no (?:user|mailbox|account)(?! (?:auth|space))"
                    + "|(?:unknown|invalid|unroute?able) (?:user|recipient|mailbox|address)|(?:does not|doesn't) have a \\S+ account"
                    + "|(?:user|recipient|mailbox|address|account)(?: that you tried to reach)? (?:unknown|not found|does not exist|(?:is |has been )?(?:disabled|inactive)))\\b");

    /**
     * Words and codes for a temporary fault, a rate, a policy, or a fault of the mail or its sender. Exim checks the sender at RCPT, and then says
     * "no such user" about the sender.
     */
    private static final Pattern OTHER_CAUSE = Pattern.compile(
            "(?i)\\b(?:sender|mail from|header|temporar\\w+|later|retry|quota|full|rate|too (?:fast|quickly|many)|spam|blocked|greylist\\w*)\\b"
                    + "|\\b(?:limit(?:s|ing)?|ratelimit\\w*|throttl\\w+|exceed\\w*|frequen\\w+|policy|policies|reputation|block|(?:black|block|deny) ?list\\w*"
                    + "|listed (?:at|by|on)|dnsbl|rbl|spamhaus|spf|dkim|dmarc|(?:un)?authenticat\\w+|relay(?:ing)? (?:access )?(?:denied|not)|virus"
                    + "|später|zu viele|plus tard|trop de|más tarde|demasiados)\\b"
                    + "|(?<![\\w.-])(?:4[25]\\d[ -]|(?:4\\.\\d|5\\.7)\\.\\d{1,3}(?!\\.?\\d))");

    /** Whether a server's words, with or without a code, clearly say that the recipient does not exist. */
    public static boolean saysNoSuchAddress(String words) {
        return findIn(words).orElse(FAILED).meansNoSuchAddress(words);
    }

    /** Whether this code and the words that came with it leave no doubt that the recipient's mailbox or domain is gone. */
    boolean meansNoSuchAddress(String reply) {
        String words = CharMatcher.whitespace()
                .collapseFrom(ADDRESS_OR_LINK.matcher(reply).replaceAll(""), ' ');
        if (kind != 5 || OTHER_CAUSE.matcher(words).find()) {
            return false;
        }
        boolean textSaysSo = NO_SUCH_ADDRESS.matcher(words).find();
        return switch (subject + "." + detail) {
            case "1.1", "1.2", "1.3", "1.6", "1.10" -> true;
            // Gmail uses 5.2.1 both for a disabled account and for one that receives mail too fast.
            case "2.1" -> textSaysSo;
            // Outlook.com reports an unknown address as 5.5.0. With other codes, these words are the text of any 550.
            case "5.0" -> textSaysSo || words.contains("mailbox unavailable");
            default -> isVague() && textSaysSo;
        };
    }

    /**
     * Like {@link #meansNoSuchAddress}, for a bounce. There Microsoft uses 5.4.1 for an unknown recipient, and Postfix
     * 5.4.4 for an unknown domain.
     */
    boolean isHardBounce(String reply) {
        boolean unknownAddress = equals(new EnhancedStatusCode(5, 4, 4))
                || (equals(new EnhancedStatusCode(5, 4, 1)) && reply.contains("Recipient address rejected"));
        return (unknownAddress ? new EnhancedStatusCode(5, 1, 1) : this).meansNoSuchAddress(reply);
    }

    public static Optional<EnhancedStatusCode> findIn(String text) {
        return CODE.matcher(text)
                .results()
                .findFirst()
                .map(found -> new EnhancedStatusCode(
                        Integer.parseInt(found.group(1)),
                        Integer.parseInt(found.group(2)),
                        Integer.parseInt(found.group(3))));
    }

    /** Whether the code gives no cause. */
    boolean isVague() {
        return subject == 0 || subject == 5 || (subject == 1 && detail == 0);
    }

    /** Whether the sender has reached its sending limit. Gmail reports that with a permanent code. */
    public boolean isSendingLimit() {
        return subject == 4 && detail == 5;
    }

    /** Describes the code in our own words, because a bounce's text is untrusted. */
    public String description() {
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
