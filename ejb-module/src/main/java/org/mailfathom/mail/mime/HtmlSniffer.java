package org.mailfathom.mail.mime;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Detects HTML that is labelled as plain text, and the reverse, as bulk mailers send them. */
final class HtmlSniffer {
    private static final Pattern TAG = Pattern.compile(
            "(?i)<(?:!doctype html|/?(?:html|head|body|title|meta|style|div|span|p|br|hr|a|b|i|u|strong|em|font|center"
                    + "|table|tbody|tr|td|th|img|ul|ol|li|h[1-6]|blockquote|pre|form|input|option))(?:\\s[^<>]*+)?/?>");
    private static final Pattern DOCUMENT = Pattern.compile("(?i)<(?:!doctype|html|head|body)");
    private static final Pattern MARKUP = Pattern.compile("<[a-zA-Z!/?]|&#?\\w{1,32}+;");

    /**
     * More characters than this before the first tag suggest a person writing about HTML, unless the markup is far
     * longer.
     */
    private static final int MAX_LEAD_LENGTH = 40;

    private static final Pattern ANCHOR = Pattern.compile(
            "(?i)<a\\s++href\\s?=\\s?\"?((?:https?://|mailto:)[^\\s\"<>]++)\\s?\"?\\s*+>([^<>]{1,300}+)</a>");
    private static final Pattern CLICK = Pattern.compile("(?i)click|\\bhere\\b|remove|unsubscribe|^http");
    private static final Pattern ABOUT_MARKUP =
            Pattern.compile("(?i)(?<![./])\\b(?:html|tags?|markup|snippet|template|paste this)\\b");

    private HtmlSniffer() {}

    static TextParts ofHtml(String text) {
        return MARKUP.matcher(text).find() ? new TextParts.Html(text) : new TextParts.Plain(text);
    }

    static TextParts ofPlain(String text) {
        Matcher tag = TAG.matcher(text);
        if (!findTag(tag, text, 0)) {
            return new TextParts.Plain(text);
        }
        int start = tag.start();
        int end = tag.end();
        int tags = 1;
        long inTags = (long) end - start;
        while (findTag(tag, text, end)) {
            end = tag.end();
            tags++;
            inTags += end - tag.start();
        }
        String lead = text.substring(0, start);
        boolean document = DOCUMENT.matcher(text).region(start, text.length()).lookingAt();
        boolean quoted =
                lead.substring(lead.lastIndexOf('\n') + 1).stripLeading().startsWith(">");
        long span = (long) end - start;
        boolean html;
        if (lead.isBlank()) {
            html = document ? tags >= 2 : tags >= 4 && span * 2 > text.length() && inTags * 20 > span;
        } else {
            html = !quoted
                    && tags >= 12
                    && inTags * 10 > span
                    && span > 5L * Math.max(0, start - MAX_LEAD_LENGTH)
                    && span * 2 > text.length();
        }
        if (!html) {
            return new TextParts.Plain(withoutClickTags(text));
        }
        // What follows the markup is usually a mailing list's footer, whose lines must stay lines.
        return new TextParts.Sequence(List.of(
                new TextParts.Plain(lead),
                new TextParts.Html(text.substring(start, end)),
                new TextParts.Plain(text.substring(end))));
    }

    /** Like {@link Matcher#find(int)}, and many times as fast, for a pattern that begins with an angle bracket. */
    static boolean findTag(Matcher tag, String text, int from) {
        for (int open = text.indexOf('<', from); open >= 0; open = text.indexOf('<', open + 1)) {
            if (tag.region(open, text.length()).lookingAt()) {
                return true;
            }
        }
        return false;
    }

    /** Bulk mail puts "click here" anchors in plain text, since AOL's client drew them. They read as any other link. */
    private static String withoutClickTags(String text) {
        if (!findTag(ANCHOR.matcher(text), text, 0)
                || ABOUT_MARKUP.matcher(text).find()) {
            return text;
        }
        return ANCHOR.matcher(text).replaceAll(anchor -> {
            String label = anchor.group(2).strip();
            String link = label.equals(anchor.group(1)) ? label : label + " (" + anchor.group(1) + ")";
            return Matcher.quoteReplacement(CLICK.matcher(label).find() ? link : anchor.group());
        });
    }
}
