package org.mailfathom.mail.domains;

import com.google.common.net.InternetDomainName;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.mailfathom.mail.accounts.MailProvider;
import org.mailfathom.mail.accounts.MailProvider.Host;
import org.mailfathom.mail.config.MailServerSettings.Security;
import org.mailfathom.mail.domains.DnsLookups.NoAnswerException;
import org.mailfathom.platform.config.ServerSettings;
import org.mailfathom.platform.core.Texts;

/**
 * Finds the mail servers of an address by its domain's MX records, its SRV records or its autoconfig file. It asks no
 * third party's database. An answer of the DNS can be forged, so a person must accept what is found (RFC 6186 §6).
 */
public record MailServerDiscovery(@Nullable InetSocketAddress dnsServer, Fetcher fetcher) {
    /**
     * The servers that a domain names.
     *
     * @param source where it was found, in words for a person
     * @param username absent where the login is the address
     */
    public record Servers(
            String source,
            Host imap,
            @Nullable Host smtp,
            @Nullable String username,
            @Nullable MailProvider provider) {}

    public interface Fetcher {
        byte[] get(URI url) throws IOException;
    }

    /** Empty if the domain names no server. It throws if the DNS gives no answer. */
    public Optional<Servers> find(String address) throws IOException {
        String domain = checked(Texts.domainOf(address));
        if (!ServerSettings.isHost(domain) || (dnsServer == null && DnsLookups.isReserved(domain))) {
            return Optional.empty();
        }
        var dns = new DnsLookups(dnsServer);
        try {
            Optional<Servers> found = byMx(dns, domain);
            if (found.isEmpty()) {
                found = bySrv(dns, domain);
            }
            return found.isPresent() ? found : byAutoconfig(dns, domain, address);
        } catch (NoAnswerException noAnswer) {
            throw new IOException("The DNS gave no answer for " + domain + ".", noAnswer);
        }
    }

    /** The preferred host alone counts: a backup may be at another provider than the mailbox. */
    private static Optional<Servers> byMx(DnsLookups dns, String domain) throws NoAnswerException {
        return dns.mailHosts(domain).stream()
                .findFirst()
                .flatMap(MailProvider::ofMxHost)
                .map(provider -> new Servers(
                        "the MX record of " + domain + ", which is at " + provider.name(),
                        provider.imap(),
                        provider.smtp(),
                        null,
                        provider));
    }

    private static Optional<Servers> bySrv(DnsLookups dns, String domain) throws NoAnswerException {
        Host imap = service(dns, "imap", domain);
        return imap == null
                ? Optional.empty()
                : Optional.of(new Servers(
                        "the SRV records of " + domain, imap, service(dns, "submission", domain), null, null));
    }

    /** TLS from the start comes before STARTTLS (RFC 8314 §3). */
    private static @Nullable Host service(DnsLookups dns, String name, String domain) throws NoAnswerException {
        for (Security security : List.of(Security.TLS, Security.STARTTLS)) {
            for (InetSocketAddress server :
                    dns.services("_" + name + (security == Security.TLS ? "s" : "") + "._tcp." + domain)) {
                if (ServerSettings.isHost(server.getHostString())) {
                    return new Host(server.getHostString(), server.getPort(), security);
                }
            }
        }
        return null;
    }

    private Optional<Servers> byAutoconfig(DnsLookups dns, String domain, String address) throws NoAnswerException {
        for (URI url : List.of(
                URI.create("https://autoconfig." + domain + "/mail/config-v1.1.xml"),
                URI.create("https://" + domain + "/.well-known/autoconfig/mail/config-v1.1.xml"))) {
            Optional<Servers> found =
                    url.getHost() != null && dns.hasAddress(url.getHost()) ? fetch(url, address) : Optional.empty();
            if (found.isPresent()) {
                return found;
            }
        }
        return Optional.empty();
    }

    private Optional<Servers> fetch(URI url, String address) {
        try {
            return AutoconfigParser.read(fetcher.get(url), address, url.toString());
        } catch (IOException noSuchFile) {
            // Most domains publish none.
            return Optional.empty();
        }
    }

    /** Empty for what is no domain. */
    private static String checked(String domain) {
        return domain.matches("[a-z0-9.-]+") && InternetDomainName.isValid(domain) ? domain : "";
    }
}
