package org.mailfathom.mail.query;

import com.google.common.base.CharMatcher;
import java.util.Locale;
import java.util.Optional;
import org.mailfathom.platform.core.Texts;
import org.mailfathom.platform.search.query.QuantityParser;
import org.mailfathom.platform.search.query.QueryOperator;

/** Gmail's search operators, apart from those over time. */
public enum MailQueryOperator implements QueryOperator {
    FROM,
    TO,
    CC,
    BCC,
    SUBJECT,
    IN,
    LABEL,
    IS,
    HAS,
    FILENAME,
    LIST,
    CATEGORY,
    LARGER,
    SMALLER;

    /** The value of {@code from:}, {@code to:}, {@code cc:} or {@code bcc:}, as names and addresses are compared. */
    public static String party(String value) {
        return Texts.addressKey(CharMatcher.anyOf("<>,;").trimFrom(value));
    }

    /** Such a value, if it is an address or an {@code @domain}. That is matched whole, so that nobody passes for it by putting it in their name. */
    public static Optional<String> wholeAddress(String value) {
        return Optional.of(party(value)).filter(party -> party.matches("[^\\s@]*@[^\\s@]+\\.[^\\s@]+"));
    }

    @Override
    public String word() {
        return name().toLowerCase(Locale.ROOT);
    }

    @Override
    public boolean allowsSpace() {
        return this == FROM || this == TO || this == CC || this == BCC || this == SUBJECT;
    }

    @Override
    public Optional<String> objectionTo(String value) {
        boolean known = switch (this) {
            case IS -> value.matches("(?i)unread|read|starred|flagged|spam|unanswered|awaiting-reply");
            case HAS -> value.matches("(?i)attachments?");
            case CATEGORY -> EmailCategory.named(value).isPresent();
            default -> true;
        };
        return known
                ? Optional.empty()
                : Optional.of(
                        this == CATEGORY
                                ? "is none of primary, promotions, updates, receipts and social"
                                : "is not an operator");
    }

    @Override
    public void requireValid(String value) {
        if (this == LARGER || this == SMALLER) {
            QuantityParser.bytes(word() + ":", value);
        } else {
            QueryOperator.super.requireValid(value);
        }
    }
}
