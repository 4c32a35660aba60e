package org.mailfathom.platform.core;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.ibm.icu.text.IDNA;
import java.util.StringJoiner;
import java.util.function.UnaryOperator;

/** Converts between the two spellings of an internationalized domain, by IDNA2008. The JDK's older rules make fass.de of faß.de. */
public final class DomainNames {
    private static final int MAX_LENGTH = 255;

    /** ICU's tables are loaded only for a domain that needs them. */
    private static final class Rules {
        static final IDNA IDNA_2008 = IDNA.getUTS46Instance(IDNA.NONTRANSITIONAL_TO_ASCII
                | IDNA.NONTRANSITIONAL_TO_UNICODE
                | IDNA.USE_STD3_RULES
                | IDNA.CHECK_BIDI
                | IDNA.CHECK_CONTEXTJ);

        private Rules() {}
    }

    private DomainNames() {}

    /**
     * Gives the xn-- form. An ASCII domain stays as it is, and so does an invalid one. Full-width letters and invisible
     * characters are invalid, since mapping them would turn an imitation into the domain that it imitates.
     */
    public static String toAscii(String domain) {
        if (CharMatcher.ascii().matchesAllOf(domain) || domain.length() > MAX_LENGTH) {
            return domain;
        }
        var labels = new StringJoiner(".");
        for (String label : domain.split("\\.", -1)) {
            var info = new IDNA.Info();
            String ascii = Rules.IDNA_2008
                    .labelToASCII(label, new StringBuilder(), info)
                    .toString();
            boolean unmapped =
                    label.equalsIgnoreCase(ascii) || Texts.caseless(label).equals(Texts.caseless(toUnicode(ascii)));
            if (info.hasErrors() || !unmapped) {
                return domain;
            }
            labels.add(ascii);
        }
        return labels.toString();
    }

    /** Decodes the xn-- labels. A domain with an invalid one stays as it is. */
    public static String toUnicode(String domain) {
        if (domain.length() > MAX_LENGTH || !Ascii.toLowerCase(domain).contains("xn--")) {
            return domain;
        }
        var info = new IDNA.Info();
        String unicode =
                Rules.IDNA_2008.nameToUnicode(domain, new StringBuilder(), info).toString();
        return info.hasErrors() ? domain : unicode;
    }

    /** The address with its domain in the xn-- form, as mail servers take it. */
    public static String asciiAddress(String address) {
        return withDomain(address, DomainNames::toAscii);
    }

    /** The address with its domain as people write it. */
    public static String unicodeAddress(String address) {
        return withDomain(address, DomainNames::toUnicode);
    }

    private static String withDomain(String address, UnaryOperator<String> spelling) {
        int at = address.lastIndexOf('@') + 1;
        String domain = address.substring(at);
        String spelled = at == 0 ? domain : spelling.apply(domain);
        return spelled.equals(domain) ? address : address.substring(0, at) + spelled;
    }
}
