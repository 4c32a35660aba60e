package org.mailfathom.mail.outbox;

import com.google.common.base.CharMatcher;
import com.google.common.base.Strings;
import com.google.common.net.InternetDomainName;
import com.ibm.icu.text.SpoofChecker;
import org.mailfathom.platform.core.DomainNames;
import org.mailfathom.platform.core.Texts;

/** Says whether a hurried reader would take one domain for another. */
final class LookalikeDomainDetector {
    private static final SpoofChecker CONFUSABLES = new SpoofChecker.Builder().build();

    /** Shorter names differ by one letter all the time. */
    private static final int MIN_TYPO_LENGTH = 5;

    private final String domain;
    private final String site;
    private final String shape;

    LookalikeDomainDetector(String domain) {
        this.domain = domain;
        this.site = siteOf(domain);
        this.shape = shapeOf(site);
    }

    /** The subdomains of one owner do not pass for each other. */
    boolean resembles(String other) {
        if (!other.contains(".")
                || !InternetDomainName.isValid(other)
                || InternetDomainName.from(other).isPublicSuffix()
                || siteOf(other).equals(site)) {
            return false;
        }
        String otherSite = siteOf(other);
        String otherShape = shapeOf(otherSite);
        // Software with the older rules of IDNA takes faß.de for fass.de, and so do readers.
        return shape.replace("ß", "ss").equals(otherShape.replace("ß", "ss"))
                || domain.startsWith(otherSite + ".")
                || site.startsWith(otherSite.replace('.', '-') + ".")
                || (otherSite.indexOf('.') >= MIN_TYPO_LENGTH
                        && (isOneTypoApart(site, otherSite) || isOneTypoApart(shape, otherShape)));
    }

    /** Whether a local part such as "аnn", with a Cyrillic letter, passes for one in ASCII. An accent does not. */
    static boolean imitatesAscii(String address) {
        String local = address.substring(0, address.lastIndexOf('@') + 1);
        return local.codePoints()
                        .anyMatch(c ->
                                Character.isLetter(c) && Character.UnicodeScript.of(c) != Character.UnicodeScript.LATIN)
                && CharMatcher.ascii().matchesAllOf(CONFUSABLES.getSkeleton(local));
    }

    /** Unlike {@link Texts#siteOf}, it takes the last two labels of a domain with no known public suffix. */
    private static String siteOf(String domain) {
        return InternetDomainName.isValid(domain)
                        && InternetDomainName.from(domain).isUnderPublicSuffix()
                ? InternetDomainName.from(domain).topPrivateDomain().toString()
                : domain.replaceFirst(".*\\.([^.]+\\.[^.]+)$", "$1");
    }

    /** Gives the same string for all domains that look alike, by Unicode's own table (UTS #39), and with no accents. */
    private static String shapeOf(String site) {
        return Texts.caseless(
                CONFUSABLES.getSkeleton(DomainNames.toUnicode(site)).replaceAll("\\p{M}", ""));
    }

    /** One letter is added, missing or different, or two neighbours are swapped. */
    private static boolean isOneTypoApart(String one, String other) {
        int start = Strings.commonPrefix(one, other).length();
        int end = Strings.commonSuffix(one.substring(start), other.substring(start))
                .length();
        String left = one.substring(start, one.length() - end);
        String right = other.substring(start, other.length() - end);
        return (left.length() <= 1 && right.length() <= 1)
                || (left.length() == 2
                        && new StringBuilder(left).reverse().toString().equals(right));
    }
}
