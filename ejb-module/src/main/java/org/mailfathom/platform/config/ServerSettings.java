package org.mailfathom.platform.config;

import com.google.common.base.Splitter;
import com.google.common.net.InetAddresses;
import java.net.InetAddress;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import org.mailfathom.platform.core.ApiSurface;
import org.mailfathom.platform.core.IpRange;

/**
 * The address at which the server listens, and its public URL.
 *
 * @param publicUrl with no slash at its end
 * @param trustedProxies those whose X-Forwarded-For counts
 */
public record ServerSettings(InetAddress bind, int port, URI publicUrl, ZoneId timeZone, List<IpRange> trustedProxies) {

    /**
     * Not the JVM's own choice: that is ::1 in Payara, and 127.0.0.1 in the launcher that tells Payara where to
     * listen.
     */
    private static final InetAddress LOOPBACK = InetAddresses.forString("127.0.0.1");

    static ServerSettings read(YamlSection server) {
        server.allow("bind", "port", "publicUrl", "timeZone", "trustedProxies");
        InetAddress bind = server.optional("bind").map(ServerSettings::address).orElse(LOOPBACK);
        int port = server.optional("port").map(YamlValue::port).orElse(8080);
        List<IpRange> proxies = server.list("trustedProxies").stream()
                .map(proxy -> IpRange.parse(proxy.text())
                        .filter(range -> range.prefixBits() > 0)
                        .orElseThrow(() -> proxy.refused(
                                "is not the address of a proxy, such as 10.0.0.5, nor a range such as 10.0.0.0/24")))
                .toList();
        if (!bind.isLoopbackAddress() && proxies.isEmpty()) {
            throw server.required("bind")
                    .refused(
                            "would have keys and data cross the network in the clear: the server speaks no TLS itself. Put a TLS proxy in front, and name it under server.trustedProxies");
        }
        return new ServerSettings(
                bind,
                port,
                server.optional("publicUrl").map(ServerSettings::url).orElse(localUrl(bind, port)),
                server.optional("timeZone").map(ServerSettings::zone).orElse(ZoneId.of("UTC")),
                proxies);
    }

    public static boolean isHost(String text) {
        return InetAddresses.isInetAddress(text) || text.matches("[\\w.-]{1,253}");
    }

    /** Whether a host names this machine by its spelling alone. A name that merely resolves here does not count. */
    public static boolean isLoopback(String host) {
        return host.equalsIgnoreCase("localhost")
                || (InetAddresses.isUriInetAddress(host)
                        && InetAddresses.forUriString(host).isLoopbackAddress())
                || (InetAddresses.isInetAddress(host)
                        && InetAddresses.forString(host).isLoopbackAddress());
    }

    /**
     * Finds the client's address. X-Forwarded-For is read from its end, for as long as the hop that added an address
     * is trusted.
     */
    public String clientAddress(String peer, List<String> forwardedFor) {
        if (forwardedFor.isEmpty()) {
            return peer;
        }
        String client = peer;
        for (String earlier : Splitter.on(',')
                .trimResults()
                .splitToList(String.join(",", forwardedFor))
                .reversed()) {
            String address = earlier.replaceFirst("^(?:\\[(.*)]|([\\d.]+))(?::\\d+)?$", "$1$2");
            if (!isTrusted(client) || !InetAddresses.isInetAddress(address)) {
                break;
            }
            client = address;
        }
        return client;
    }

    private boolean isTrusted(String address) {
        return InetAddresses.isInetAddress(address)
                && trustedProxies.stream().anyMatch(proxy -> proxy.contains(InetAddresses.forString(address)));
    }

    /** The URL by which OAuth names a surface. */
    public String resource(ApiSurface surface) {
        return publicUrl + surface.path();
    }

    /** How a program on this machine reaches the server. */
    public URI localUrl() {
        return localUrl(bind, port);
    }

    private static URI localUrl(InetAddress bind, int port) {
        InetAddress host = bind.isAnyLocalAddress() ? LOOPBACK : bind;
        return URI.create("http://" + InetAddresses.toUriString(host) + ":" + port);
    }

    public static InetAddress address(YamlValue value) {
        if (value.text().equalsIgnoreCase("localhost")) {
            return LOOPBACK;
        }
        if (!InetAddresses.isInetAddress(value.text())) {
            throw value.refused("is not an IP address, such as 127.0.0.1");
        }
        return InetAddresses.forString(value.text());
    }

    private static URI url(YamlValue value) {
        String expected = "is not an http or https URL with no path, such as https://mail.example.org";
        if (value.text().contains("@")) {
            throw value.fault(expected + ". It may not hold a login");
        }
        try {
            var url = new URI(value.text().replaceFirst("/$", ""));
            String scheme = String.valueOf(url.getScheme()).toLowerCase(Locale.ROOT);
            if (scheme.matches("https?")
                    && url.getHost() != null
                    && url.getPath().isEmpty()
                    && url.getQuery() == null
                    && url.getFragment() == null) {
                // As a browser spells it in Origin.
                return URI.create(scheme + "://"
                        + url.getRawAuthority().replaceFirst(scheme.equals("https") ? ":443$" : ":80$", ""));
            }
            throw value.refused(expected);
        } catch (URISyntaxException e) {
            throw value.refused(expected);
        }
    }

    private static ZoneId zone(YamlValue value) {
        String name = ZoneId.getAvailableZoneIds().stream()
                .filter(value.text()::equalsIgnoreCase)
                .findAny()
                .orElse(value.text());
        try {
            return ZoneId.of(name);
        } catch (DateTimeException e) {
            throw value.refused("is not a time zone, such as Europe/Warsaw or UTC");
        }
    }
}
