package org.mailfathom.mail.compose;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.CharMatcher;
import com.google.common.base.Strings;
import com.ibm.icu.lang.UCharacter;
import com.ibm.icu.lang.UProperty;
import java.text.Normalizer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.mailfathom.mail.mime.HeaderAddress;
import org.mailfathom.platform.core.DomainNames;
import org.mailfathom.platform.core.Refusal;
import org.mailfathom.platform.core.Texts;
import org.mailfathom.platform.core.UntrustedTextCleaner;

/** Checks the addresses that a mail goes to. Whatever passes can stand in an SMTP command and in a header as it is, with its domain in the xn-- form. */
final class RecipientAddressValidator {
    private static final int MAX_ADDRESS_LENGTH = 254;
    private static final int MAX_LOCAL_PART_LENGTH = 64;
    private static final int MAX_NAME_LENGTH = 200;

    /** A dot-atom at a host name (RFC 5321 §4.1.2), whose local part may be in any script (RFC 6531 §3.3). Quoted local parts and address literals serve only to mislead. */
    private static final Pattern BARE =
            Pattern.compile("(?=[^@]{1,64}@)ATOM(?:\\.ATOM)*+@(?:(?:LABEL\\.)+(?=[\\w-]*[A-Za-z])LABEL|localhost)"
                    .replace("ATOM", "[\\p{L}\\p{M}\\p{N}\\p{So}·・_!#$%&'*+/=?^`{|}~-]++")
                    .replace("LABEL", "[A-Za-z0-9](?:[A-Za-z0-9-]{0,61}[A-Za-z0-9])?"));

    /** An @ in the name would be a second address, unless the name is in quotes or is the address itself. */
    private static final Pattern NAMED =
            Pattern.compile("(?:\"([^\"<>]*)\"|([^<>@]*?)|([^<>\\s]+)(?=\\s*<\\3>))\\s*<([^<>]*)>");

    private RecipientAddressValidator() {}

    /** Takes {@code bo@example.org} and {@code Bo Berg <bo@example.org>}. */
    static HeaderAddress parse(String field, String typed) {
        if (HeaderEncoder.hasLineBreak(typed)) {
            throw refused(field, typed, "holds a line break or a control character");
        }
        Matcher named = NAMED.matcher(typed.strip());
        return checked(
                field,
                named.matches()
                        ? new HeaderAddress(
                                named.group(4).strip(), named.group(1) != null ? named.group(1) : named.group(2))
                        : new HeaderAddress(typed.strip(), null));
    }

    static HeaderAddress checked(String field, HeaderAddress given) {
        String address = DomainNames.asciiAddress(UntrustedTextCleaner.normalize(given.address()));
        // Some programs decode an encoded word even in an address, and then show another one.
        if (address.getBytes(UTF_8).length > MAX_ADDRESS_LENGTH
                || !BARE.matcher(address).matches()
                || address.substring(0, address.indexOf('@')).getBytes(UTF_8).length > MAX_LOCAL_PART_LENGTH
                || address.contains("=?")) {
            throw refused(field, given.address(), "is not one mail address, such as bo@example.org");
        }
        if (!CharMatcher.ascii().matchesAllOf(address) && isDisguised(address)) {
            throw refused(field, given.address(), "has an invisible character, or one that only imitates another");
        }
        String name = Texts.abbreviated(
                UntrustedTextCleaner.line(requireNonNullElse(given.displayName(), "")), MAX_NAME_LENGTH);
        return new HeaderAddress(address, Strings.emptyToNull(name));
    }

    /** Such as a filler, a full-width Latin letter, or the mark that the parser leaves for an invisible character. */
    private static boolean isDisguised(String address) {
        return address.codePoints()
                .anyMatch(character -> character > 0x7F
                        && (character == 0xFFFD
                                || UCharacter.hasBinaryProperty(character, UProperty.DEFAULT_IGNORABLE_CODE_POINT)
                                || CharMatcher.ascii()
                                        .matchesAllOf(Normalizer.normalize(
                                                Character.toString(character), Normalizer.Form.NFKC))));
    }

    private static Refusal refused(String field, String typed, String fault) {
        return Refusal.invalidArgument(
                field + ": \"" + Texts.abbreviated(UntrustedTextCleaner.line(typed), 120) + "\" " + fault + ".");
    }
}
