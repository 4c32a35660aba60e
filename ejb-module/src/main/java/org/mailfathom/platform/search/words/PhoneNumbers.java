package org.mailfathom.platform.search.words;

import com.google.common.base.CharMatcher;
import com.google.common.base.Strings;
import com.google.common.collect.Lists;
import com.google.i18n.phonenumbers.PhoneNumberUtil;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Relates a phone number's international spelling to its national ones. A text's international number is also indexed under
 * those, with a mark that only a national query looks for. So two countries' numbers with the same digits never match.
 */
final class PhoneNumbers {
    private static final String MARK = "+";
    private static final int MIN_DIGITS = 10;
    private static final int MAX_DIGITS = 17;
    private static final int MIN_NATIONAL_DIGITS = 7;
    private static final int MAX_COUNTRY_CODE_DIGITS = 3;

    /** The national ones are with the country's trunk prefix, if it has one, and without. */
    private record Spellings(String international, List<String> national) {}

    private PhoneNumbers() {}

    /** What a text's number is indexed under, beside its digits. {@code international} says that a country code begins them. */
    static List<String> termsOfText(String digits, boolean international) {
        return spellingsOf(digits, international) instanceof Spellings spellings
                ? Stream.concat(
                                Stream.of(spellings.international()),
                                spellings.national().stream().map(national -> MARK + national))
                        .toList()
                : List.of();
    }

    /** What a query's number looks for, beside its digits. */
    static List<String> termsOfQuery(String digits, boolean international) {
        if (spellingsOf(digits, international) instanceof Spellings spellings) {
            return Lists.asList(spellings.international(), spellings.national().toArray(String[]::new));
        }
        return couldBeOne(digits, MIN_NATIONAL_DIGITS) ? List.of(MARK + digits) : List.of();
    }

    private static @Nullable Spellings spellingsOf(String written, boolean international) {
        boolean dialledAbroad = written.startsWith("00");
        String digits = dialledAbroad ? written.substring(2) : written;
        if (!(international || dialledAbroad) || !couldBeOne(digits, MIN_DIGITS) || digits.charAt(0) == '0') {
            return null;
        }
        PhoneNumberUtil plans = PhoneNumberUtil.getInstance();
        for (int length = 1; length <= MAX_COUNTRY_CODE_DIGITS; length++) {
            int country = Integer.parseInt(digits, 0, length, 10);
            if (!plans.getRegionCodesForCountryCode(country).isEmpty()) {
                String region = plans.getRegionCodeForCountryCode(country);
                String trunk = region.equals(PhoneNumberUtil.REGION_CODE_FOR_NON_GEO_ENTITY)
                        ? ""
                        : Strings.nullToEmpty(plans.getNddPrefixForRegion(region, true));
                String rest = digits.substring(length);
                // Many write the trunk prefix too, as in +49 (0)30. Russia's 8 can also begin an area code.
                String number = trunk.startsWith("0") && rest.startsWith(trunk) ? rest.substring(trunk.length()) : rest;
                return new Spellings(
                        country + number,
                        Stream.of(trunk + number, number).distinct().toList());
            }
        }
        return null;
    }

    private static boolean couldBeOne(String digits, int minDigits) {
        return digits.length() >= minDigits
                && digits.length() <= MAX_DIGITS
                && CharMatcher.inRange('0', '9').matchesAllOf(digits);
    }
}
