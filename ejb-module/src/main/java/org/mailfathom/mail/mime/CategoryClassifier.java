package org.mailfathom.mail.mime;

import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.mailfathom.mail.query.EmailCategory;
import org.mailfathom.platform.core.Texts;

/** Guesses a mail's {@link EmailCategory} from its headers. Where nothing shows that a machine wrote it, it is primary. */
final class CategoryClassifier {
    private static final Set<String> SOCIAL_NETWORKS = Set.of(
            "facebookmail.com",
            "instagram.com",
            "linkedin.com",
            "twitter.com",
            "x.com",
            "pinterest.com",
            "redditmail.com",
            "tiktok.com",
            "snapchat.com",
            "tumblr.com",
            "xing.com",
            "nextdoor.com",
            "meetup.com",
            "discord.com",
            "bsky.social",
            "strava.com",
            "quora.com",
            "youtube.com");
    private static final List<String> SOCIAL_HEADERS = List.of("x-facebook-notify", "x-linkedin-class");
    private static final List<String> CAMPAIGN_HEADERS =
            List.of("list-unsubscribe", "list-id", "x-campaign", "x-campaignid", "x-campaign-id", "x-mc-user");
    private static final Pattern BILLING_SENDER = localPart(
            "receipts?|invoices?|invoicing|billing|bills|orders?|payments?|bookings?|tickets|rechnung(?:en)?|factur(?:as?|es?|ation)");
    private static final Pattern NOTIFICATION_SENDER = localPart(
            "notifications?|notify|notices?|alerts?|security|tracking|reminders?|status|postmaster|mailer-daemon");
    private static final Pattern MARKETING_SENDER = localPart("newsletters?|marketing|promo(?:s|tions)?|offers|deals");
    private static final ScreenedPattern PURCHASE_SUBJECT = new ScreenedPattern(Pattern.compile(
            "(?U)\\b(?:receipt|invoice|rechnung|quittung|facture|factura|fattura|faktura|factuur|recibo|ricevuta"
                    + "|bestellbestätigung|(?:ihre|deine) bestellung|votre commande|[ts]u pedido|your (?:\\S+ )?(?:order|purchase|payment|refund)"
                    + "|(?:order|payment|booking) (?:confirm\\w*|received|number|#? ?\\d\\w*))\\b"));
    private static final Pattern SALE_SUBJECT =
            Pattern.compile("\\d ?%|\\b(?:sale|discount|coupon|deals?|next order|first order|free shipping)\\b");

    private CategoryClassifier() {}

    static EmailCategory of(MimeHeaders headers, ParsedHeaders parsedHeaders) {
        String sender = parsedHeaders.from() instanceof HeaderAddress from ? Texts.caseless(from.address()) : "";
        // Staff of a network write from its domain too.
        boolean network = SOCIAL_NETWORKS.contains(lastTwoLabelsOf(Texts.domainOf(sender)))
                && (parsedHeaders.automatic()
                        || NOTIFICATION_SENDER.matcher(sender).lookingAt()
                        || sender.endsWith("mail.com"));
        boolean discussion = headers.first("list-post").contains("mailto:");
        if (network
                || headers.hasAny(SOCIAL_HEADERS)
                || (discussion && !NOTIFICATION_SENDER.matcher(sender).lookingAt())) {
            return EmailCategory.SOCIAL;
        }
        boolean campaign =
                headers.hasAny(CAMPAIGN_HEADERS) || headers.first("precedence").equalsIgnoreCase("bulk");
        if (parsedHeaders.inReplyTo() == null && isReceipt(sender, parsedHeaders, campaign)) {
            return EmailCategory.RECEIPTS;
        }
        if (NOTIFICATION_SENDER.matcher(sender).lookingAt()
                || (MailHeaderParser.isSubmittedByMachine(headers) && !headers.hasAny(CAMPAIGN_HEADERS))) {
            return EmailCategory.UPDATES;
        }
        if (campaign || MARKETING_SENDER.matcher(sender).lookingAt()) {
            return EmailCategory.PROMOTIONS;
        }
        return parsedHeaders.automatic() ? EmailCategory.UPDATES : EmailCategory.PRIMARY;
    }

    private static boolean isReceipt(String sender, ParsedHeaders parsedHeaders, boolean campaign) {
        String subject = Texts.caseless(parsedHeaders.subject());
        if (campaign && SALE_SUBJECT.matcher(subject).find()) {
            return false;
        }
        boolean billingSender = BILLING_SENDER.matcher(sender).lookingAt();
        return PURCHASE_SUBJECT.isFoundIn(subject)
                ? billingSender
                        || parsedHeaders.automatic()
                        || subject.startsWith("your ")
                        || subject.matches(".*\\d{4}.*")
                : billingSender && !campaign;
    }

    private static String lastTwoLabelsOf(String domain) {
        return domain.substring(domain.lastIndexOf('.', domain.lastIndexOf('.') - 1) + 1);
    }

    private static Pattern localPart(String words) {
        return Pattern.compile("(?:[^@]*[-_.+])?(?:" + words + ")[-_.+@]");
    }
}
