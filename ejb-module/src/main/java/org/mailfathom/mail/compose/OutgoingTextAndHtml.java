package org.mailfathom.mail.compose;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.CharMatcher;
import com.google.common.collect.Lists;
import java.util.List;
import java.util.regex.Pattern;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Entities;
import org.jspecify.annotations.Nullable;
import org.mailfathom.platform.core.Refusal;
import org.owasp.html.CssSchema;
import org.owasp.html.HtmlPolicyBuilder;
import org.owasp.html.PolicyFactory;

/** The checked plain text and the sanitized HTML of a mail, or of a part of one such as its signature. */
public record OutgoingTextAndHtml(String text, @Nullable String html) {
    private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}&&[^\\n\\t]]");
    private static final Pattern NUMBER = Pattern.compile("\\d{1,4}%?");
    private static final int MAX_TAGS = 20_000;

    /** The CSS properties that are kept. None takes free text, such as a font's name, or can move text over other text. */
    private static final List<String> STYLES = List.of(
            "color",
            "background-color",
            "font-size",
            "font-weight",
            "font-style",
            "text-align",
            "text-decoration",
            "vertical-align",
            "padding",
            "padding-top",
            "padding-right",
            "padding-bottom",
            "padding-left",
            "border",
            "border-top",
            "border-right",
            "border-bottom",
            "border-left",
            "border-collapse",
            "list-style-type");

    /** Keeps layout, some styles and links. It removes whatever runs, submits or loads anything, and so also images. */
    private static final PolicyFactory SANITIZER = new HtmlPolicyBuilder()
            .allowCommonBlockElements()
            .allowCommonInlineFormattingElements()
            .allowElements(
                    "a", "hr", "pre", "center", "dl", "dt", "dd", "table", "caption", "thead", "tbody", "tfoot", "tr",
                    "th", "td")
            .allowAttributes("href")
            .matching(Pattern.compile("(?is)(https?://|mailto:|tel:).*"))
            .onElements("a")
            .allowUrlProtocols("http", "https", "mailto", "tel")
            .allowAttributes("colspan", "rowspan", "width", "border", "cellpadding", "cellspacing", "start")
            .matching(NUMBER)
            .globally()
            .allowAttributes("align", "valign", "dir")
            .matching(Pattern.compile("(?i)left|right|center|top|middle|bottom|ltr|rtl"))
            .globally()
            .allowStyling(CssSchema.withProperties(STYLES))
            .toFactory();

    /** Also keeps the pictures that the mail itself carries. */
    private static final PolicyFactory WITH_INLINE_IMAGES = SANITIZER.and(new HtmlPolicyBuilder()
            .allowElements((name, attributes) -> hasSource(attributes) ? name : null, "img")
            .allowAttributes("src")
            .matching(Pattern.compile("(?is)cid:.*"))
            .onElements("img")
            .allowUrlProtocols("cid")
            .allowAttributes("alt")
            .onElements("img")
            .allowAttributes("width", "height")
            .matching(NUMBER)
            .onElements("img")
            .toFactory());

    /** Checks a caller's arguments, and names the field in a refusal. HTML with nothing left in it is dropped. */
    static OutgoingTextAndHtml of(String textField, String text, String htmlField, @Nullable String html) {
        return sanitized(SANITIZER, textField, text, htmlField, html);
    }

    /** The body of one mail, whose HTML may show its attachments. */
    static OutgoingTextAndHtml ofBody(String text, @Nullable String html) {
        return sanitized(WITH_INLINE_IMAGES, "plainTextBody", text, "htmlBody", html);
    }

    /** The list has names and values in turn. */
    private static boolean hasSource(List<String> attributes) {
        return Lists.partition(attributes, 2).stream()
                .anyMatch(pair -> pair.getFirst().equals("src"));
    }

    private static OutgoingTextAndHtml sanitized(
            PolicyFactory policy, String textField, String text, String htmlField, @Nullable String html) {
        String markup = checked(htmlField, requireNonNullElse(html, ""));
        if (CharMatcher.is('<').countIn(markup) > MAX_TAGS) {
            throw Refusal.of(Refusal.Code.LIMIT_EXCEEDED, htmlField + " has more than " + MAX_TAGS + " tags.");
        }
        return new OutgoingTextAndHtml(checked(textField, text).stripTrailing(), null)
                .withHtml(policy.sanitize(markup));
    }

    /** Takes sanitized HTML, and drops it if it shows nothing. */
    OutgoingTextAndHtml withHtml(String kept) {
        return new OutgoingTextAndHtml(
                text, Jsoup.parse(kept).text().isBlank() && !kept.contains("<img") ? null : kept.strip());
    }

    /** The text as HTML that reads the same. */
    static String escaped(String text) {
        return "<div style=\"white-space:pre-wrap\">" + Entities.escape(text) + "</div>";
    }

    /** Appends the other. The result has HTML only if this one has. */
    OutgoingTextAndHtml followedBy(OutgoingTextAndHtml below) {
        return new OutgoingTextAndHtml(
                text.isEmpty() ? below.text : text + "\n\n" + below.text,
                html == null ? null : html + "\n<br>\n" + requireNonNullElse(below.html, escaped(below.text)));
    }

    private static String checked(String field, String given) {
        String text = given.replaceAll("\\r\\n?", "\n");
        if (CONTROL.matcher(text).find()) {
            throw Refusal.invalidArgument(field + " holds a control character other than a line break or a tab.");
        }
        return text;
    }
}
