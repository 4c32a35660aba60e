package org.mailfathom.mail.mime;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.net.InternetDomainName;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.mailfathom.mail.mime.AuthenticationResult.Verdict;
import org.mailfathom.platform.core.DomainNames;
import org.mailfathom.platform.core.Texts;
import org.mailfathom.platform.core.UntrustedTextCleaner;

/** Parses Authentication-Results headers (RFC 8601), and decides whether each authenticates the domain in From. */
final class AuthenticationResultsParser {
    private static final Pattern METHOD = Pattern.compile("([a-z0-9-]++)(?: ?/ ?\\d++)?=([a-z]++)");
    private static final Pattern BLANKS = Pattern.compile("[ \t]++");
    private static final CharMatcher BRACKETS = CharMatcher.anyOf("<>");
    private static final int MAX_SERVER_LENGTH = 255;

    private AuthenticationResultsParser() {}

    static List<AuthenticationResult> read(MimeHeaders headers) {
        var results = new ArrayList<AuthenticationResult>();
        if (headers.all("authentication-results").isEmpty()) {
            return List.of();
        }
        String domain = soleAuthorDomain(headers);
        DkimSignatureCoverage signatures = DkimSignatureCoverage.of(headers);
        boolean aboveAllReceived = true;
        boolean continuesHop = false;
        for (MimeHeaders.Field field : headers.fields()) {
            if (field.name().equals("received")) {
                aboveAllReceived = false;
                continuesHop = false;
            } else if (field.name().equals("authentication-results")
                    && results.size() < MimeParserLimits.MAX_AUTHENTICATION_RESULTS) {
                results.add(read(field.value(), aboveAllReceived, continuesHop, domain, signatures));
                continuesHop = true;
            }
        }
        return List.copyOf(results);
    }

    /** Empty unless there is exactly one author: with more, the server may have checked another (RFC 7489 §6.6.1). */
    private static String soleAuthorDomain(MimeHeaders headers) {
        List<String> from = headers.all("from");
        var authors = new AddressListParser(from, "");
        if (!headers.complete()
                || from.size() != 1
                || authors.mailboxCount() != 1
                || authors.addresses().isEmpty()) {
            return "";
        }
        List<String> halves = HeaderSyntax.split(authors.addresses().getFirst().address(), '@');
        return halves.size() == 2 ? domainOf(halves.getLast()) : "";
    }

    private static AuthenticationResult read(
            String header,
            boolean aboveAllReceived,
            boolean continuesHop,
            String domain,
            DkimSignatureCoverage signatures) {
        String text = BLANKS.matcher(Ascii.toLowerCase(HeaderSyntax.withoutComments(header)))
                .replaceAll(" ")
                .replace(" =", "=");
        List<String> clauses = HeaderSyntax.split(text, ';');
        String first = HeaderSyntax.split(clauses.getFirst().strip(), ' ').getFirst();
        boolean hasServer = first.startsWith("\"") || !first.contains("=");
        List<MethodResult> results = clauses.stream()
                .skip(hasServer ? 1 : 0)
                .map(MethodResult::parse)
                .toList();
        return new AuthenticationResult(
                hasServer
                        ? UntrustedTextCleaner.cut(unquoted(first), MAX_SERVER_LENGTH)
                                .replaceAll("[^!-~]", "?")
                        : "",
                aboveAllReceived,
                continuesHop,
                results.stream().anyMatch(MethodResult::isDmarc),
                results.stream().anyMatch(result -> result.method().equals("spf")),
                verdict(results, domain),
                results.stream()
                        .filter(result -> result.method().equals("dkim") && result.passed())
                        .map(MethodResult::signers)
                        .filter(signers -> signers.size() == 1)
                        .map(List::getFirst)
                        .filter(InternetDomainName::isValid)
                        .distinct()
                        .limit(MimeParserLimits.MAX_AUTHENTICATION_RESULTS)
                        .filter(signatures::coverUnsubscribing)
                        .toList());
    }

    private static Verdict verdict(List<MethodResult> results, String domain) {
        List<MethodResult> dmarc =
                results.stream().filter(MethodResult::isDmarc).toList();
        if (dmarc.stream().anyMatch(result -> result.outcome().equals("fail"))) {
            return Verdict.FAILED;
        }
        if (domain.isEmpty()) {
            return Verdict.NOT_ESTABLISHED;
        }
        boolean authenticated = dmarc.isEmpty()
                ? results.stream().anyMatch(result -> isAlignedPass(result, domain))
                : dmarc.stream()
                        .allMatch(result -> result.passed()
                                && result.domains("header.from").stream().allMatch(domain::equals));
        return authenticated ? Verdict.AUTHENTICATED : Verdict.NOT_ESTABLISHED;
    }

    /** Relaxed alignment compares the registered domains (RFC 7489 §3.1, §3.2). */
    private static boolean isAlignedPass(MethodResult result, String domain) {
        List<String> checked = switch (result.method()) {
            case "dkim" -> result.signers();
            case "spf" -> result.domains("smtp.mailfrom");
            default -> List.of();
        };
        return result.passed()
                && checked.size() == 1
                && Texts.siteOf(checked.getFirst()).equals(Texts.siteOf(domain));
    }

    private static String domainOf(String value) {
        String domain = Ascii.toLowerCase(DomainNames.toAscii(value.substring(value.lastIndexOf('@') + 1)));
        return domain.endsWith(".") ? domain.substring(0, domain.length() - 1) : domain;
    }

    private static String unquoted(String value) {
        boolean quoted = value.startsWith("\"") && HeaderSyntax.endOf(value, 0) == value.length();
        return quoted ? value.substring(1, value.length() - 1) : value;
    }

    private record MethodResult(String method, String outcome, List<String> properties) {
        static MethodResult parse(String clause) {
            var words = new ArrayList<String>();
            boolean valueFollows = false;
            for (String word : HeaderSyntax.split(clause.strip(), ' ')) {
                // Space may follow an equals sign, but Microsoft also writes properties with no value.
                if (valueFollows && !word.contains("=")) {
                    words.add(words.removeLast() + word);
                } else {
                    words.add(word);
                }
                valueFollows = word.endsWith("=");
            }
            Matcher method = METHOD.matcher(words.getFirst());
            return method.matches()
                    ? new MethodResult(method.group(1), method.group(2), words.subList(1, words.size()))
                    : new MethodResult("", "", List.of());
        }

        List<String> signers() {
            return domains(domains("header.d").isEmpty() ? "header.i" : "header.d");
        }

        /** Microsoft writes "bestguesspass" for a domain with no DMARC record, where others write no result. */
        boolean isDmarc() {
            return method.equals("dmarc") && !outcome.equals("bestguesspass");
        }

        boolean passed() {
            return outcome.equals("pass");
        }

        List<String> domains(String property) {
            return properties.stream()
                    .filter(word -> word.startsWith(property + "="))
                    .map(word -> domainOf(BRACKETS.trimFrom(unquoted(word.substring(property.length() + 1)))))
                    .toList();
        }
    }
}
