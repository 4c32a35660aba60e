package org.mailfathom.mail.mime;

import com.google.common.base.CharMatcher;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.mailfathom.platform.core.Texts;

/**
 * The part of a bounce that is written for people: a notice, and often the returned mail below it. qmail, older Exim and many
 * appliances send nothing else.
 */
final class BounceText {
    private static final int MAX_RECIPIENTS = 200;
    private static final int MAX_NOTICE_LENGTH = 20_000;

    private static final Pattern QUOTE_MARKS = Pattern.compile("(?m)^(?:>[ \\t]?)++");
    private static final Pattern RETURNED_HEADER =
            Pattern.compile("(?im)^[ \\t]*+(?:Return-Path|Received|DKIM-Signature|Message-ID|MIME-Version|Date|From):");
    private static final Pattern MESSAGE_ID = Pattern.compile("(?im)^[ \\t]*+Message-ID:\\s*+<([^<>\\s]{1,500})>");
    private static final Pattern LIST_UNSUBSCRIBE =
            Pattern.compile("(?im)^[ \\t]*+List-Unsubscribe:\\s*+(<[^<>]{1,2000}>)");

    /** Scripts with no spaces are left out, since their words would run into the address. */
    private static final Pattern ADDRESS = Pattern.compile("(?<!LOCAL)LOCAL{1,64}@[A-Za-z0-9.-]{0,252}[A-Za-z0-9]"
            .replace("LOCAL", "[\\w.+=%'\\p{IsLatin}\\p{IsCyrillic}\\p{IsGreek}-]"));

    private static final Pattern ADDRESSEES = Pattern.compile("(?i)\\s*+(?:To|Cc):");

    private static final Pattern FAILURE = Pattern.compile(
            "(?i)fail|undeliver|unzustellbar|returned mail|rejected|(?:not|n't|unable to) (?:be |able to )?(?:deliver|reach)");
    private static final Pattern DELAY = Pattern.compile(
            "(?i)delayed|not (?:yet been|been yet) delivered|(?:only a|just a) warning|warning (?:message )?only|will (?:be retried|retry|continue|keep trying)|still (?:trying|being retried)");

    private final String notice;
    private final String returned;
    private final Map<String, String> byRecipient;

    BounceText(String text) {
        String unquoted = QUOTE_MARKS.matcher(text).replaceAll("");
        Matcher header = RETURNED_HEADER.matcher(unquoted);
        int end = header.find() ? header.start() : unquoted.length();
        this.notice = unquoted.substring(0, Math.min(end, MAX_NOTICE_LENGTH));
        this.returned = unquoted.substring(end);
        this.byRecipient = splitByRecipient(notice);
    }

    Optional<String> messageId() {
        return MESSAGE_ID.matcher(returned).results().findFirst().map(found -> found.group(1));
    }

    Optional<String> listUnsubscribe() {
        return LIST_UNSUBSCRIBE.matcher(returned).results().findFirst().map(found -> found.group(1));
    }

    /** What the notice says of one recipient; empty if it does not name them. */
    String about(String address) {
        return byRecipient.getOrDefault(Texts.caseless(address), "");
    }

    /**
     * Empty unless delivery has failed for good. The last failure names no recipient, because a notice may name only
     * the address that the mail was forwarded to.
     */
    List<DeliveryReport.Failure> failures(String subject) {
        String words = CharMatcher.whitespace().collapseFrom(subject + " " + notice, ' ');
        if (!FAILURE.matcher(words).find() || DELAY.matcher(words).find()) {
            return List.of();
        }
        List<DeliveryReport.Failure> failures = new ArrayList<>();
        byRecipient.forEach((address, explanation) -> {
            EnhancedStatusCode status = EnhancedStatusCode.findIn(explanation).orElse(EnhancedStatusCode.FAILED);
            failures.add(new DeliveryReport.Failure(List.of(address), status, status.isHardBounce(explanation)));
        });
        failures.add(new DeliveryReport.Failure(
                List.of(), EnhancedStatusCode.findIn(notice).orElse(EnhancedStatusCode.FAILED), false));
        return failures;
    }

    /**
     * A line that begins with an address starts the section about it. If there is no such line, the whole notice
     * applies to every address in it.
     */
    private static Map<String, String> splitByRecipient(String notice) {
        Map<String, StringBuilder> sections = new LinkedHashMap<>();
        Map<String, String> mentioned = new LinkedHashMap<>();
        var section = new StringBuilder();
        for (String line : notice.lines().toList()) {
            Matcher address = ADDRESS.matcher(CharMatcher.anyOf(" \t<*").trimLeadingFrom(line));
            if (address.lookingAt()) {
                section = sections.computeIfAbsent(Texts.caseless(address.group()), unused -> new StringBuilder());
            } else if (!ADDRESSEES.matcher(line).lookingAt()) {
                address.reset().results().forEach(found -> mentioned.put(Texts.caseless(found.group()), notice));
            }
            section.append(line).append('\n');
        }
        Map<String, String> all =
                sections.isEmpty() ? mentioned : Maps.transformValues(sections, StringBuilder::toString);
        return ImmutableMap.copyOf(Iterables.limit(all.entrySet(), MAX_RECIPIENTS));
    }
}
