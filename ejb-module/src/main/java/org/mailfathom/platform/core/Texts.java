package org.mailfathom.platform.core;

import com.google.common.base.CaseFormat;
import com.google.common.net.InternetDomainName;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Cuts and compares text without breaking a character. */
public final class Texts {
    private Texts() {}

    /** The text, or its start and an ellipsis within that length. */
    public static String abbreviated(String text, int length) {
        return text.length() <= length ? text : text.substring(0, boundary(text, length - 1)) + "…";
    }

    /** The index, moved back by one if it lies inside a surrogate pair. */
    public static int boundary(String text, int index) {
        return index > 0 && index < text.length() && Character.isLowSurrogate(text.charAt(index)) ? index - 1 : index;
    }

    /** The same as {@link String#replace}, which takes several times as long to find the places. */
    public static String replaceCrLf(String text, String replacement) {
        int at = text.indexOf('\r');
        if (at < 0) {
            return text;
        }
        var replaced = new StringBuilder(text.length());
        int from = 0;
        for (; at >= 0; at = text.indexOf('\r', at + 1)) {
            if (at + 1 < text.length() && text.charAt(at + 1) == '\n') {
                replaced.append(text, from, at).append(replacement);
                from = at + 2;
            }
        }
        return replaced.append(text, from, text.length()).toString();
    }

    /** What follows the last @ of an address, in the form in which it is compared. */
    public static String domainOf(String address) {
        return caseless(DomainNames.toAscii(address.substring(address.lastIndexOf('@') + 1)));
    }

    /** The form in which addresses and {@code @domain}s are compared. Both spellings of an internationalized domain give one key. */
    public static String addressKey(String address) {
        return caseless(DomainNames.asciiAddress(address));
    }

    public static boolean isSameAddress(String one, String other) {
        return addressKey(one).equals(addressKey(other));
    }

    /** The address's key, and the key with a Unicode domain under which an earlier release may have stored it. */
    public static List<String> storedAddressKeys(String address) {
        return Stream.of(addressKey(address), caseless(DomainNames.unicodeAddress(address)))
                .distinct()
                .toList();
    }

    /** The domain that somebody has registered, and under which a host lies. */
    public static String siteOf(String host) {
        return InternetDomainName.isValid(host) && InternetDomainName.from(host).isUnderPublicSuffix()
                ? InternetDomainName.from(host).topPrivateDomain().toString()
                : host;
    }

    /** The form in which names are compared. */
    public static String caseless(String text) {
        return UntrustedTextCleaner.normalize(text).toLowerCase(Locale.ROOT).replace('ς', 'σ');
    }

    /** A constant as results spell it: {@code AWAITING_REVIEW} is {@code awaitingReview}. */
    public static String word(Enum<?> constant) {
        return CaseFormat.UPPER_UNDERSCORE.to(CaseFormat.LOWER_CAMEL, constant.name());
    }

    /** A constant as the admin routes spell it: {@code NOT_FOUND} is {@code NotFound}. */
    public static String title(Enum<?> constant) {
        return CaseFormat.UPPER_UNDERSCORE.to(CaseFormat.UPPER_CAMEL, constant.name());
    }

    /** As one word of a shell command that the user may paste. */
    public static String shellWord(Object value) {
        String text = value.toString();
        return text.matches("[\\w./:@%+=,-]+") ? text : "'" + text.replace("'", "'\\''") + "'";
    }
}
