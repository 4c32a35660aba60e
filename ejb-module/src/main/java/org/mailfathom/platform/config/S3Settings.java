package org.mailfathom.platform.config;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.net.InetAddresses;
import java.net.URI;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.mailfathom.platform.core.Texts;

/**
 * A bucket for large blobs, in place of the home or PostgreSQL.
 *
 * @param endpoint with no path
 * @param prefix how our keys begin; empty, or with a slash at its end
 * @param pathStyle whether the bucket is named in the path, and not in the host
 * @param trustedCertificate in place of the system's authorities
 */
public record S3Settings(
        URI endpoint,
        String region,
        String bucket,
        String prefix,
        SecretReference accessKey,
        SecretReference secretKey,
        boolean pathStyle,
        @Nullable X509Certificate trustedCertificate) {
    private static final Pattern AMAZON_REGION = Pattern.compile("s3[.-]([a-z]{2}-[a-z-]+-\\d)\\.amazonaws\\.com");

    /** The key's address, as S3's own tools write it. */
    public String addressOf(String key) {
        return "s3://" + bucket + "/" + prefix + key;
    }

    /** With no slash at its end. */
    public String bucketUrl() {
        // A signature covers the host as it is sent, which is without the usual port.
        int usualPort = endpoint.getScheme().equals("https") ? 443 : 80;
        String host = endpoint.getPort() == usualPort ? endpoint.getHost() : endpoint.getAuthority();
        return endpoint.getScheme() + "://" + (pathStyle ? host + "/" + bucket : bucket + "." + host);
    }

    static @Nullable S3Settings read(YamlSection s3, Home home) {
        List<String> keys = List.of(
                "endpoint",
                "region",
                "bucket",
                "prefix",
                "accessKey",
                "secretKey",
                "pathStyle",
                "trustedCertificate",
                "allowClearText");
        s3.allow(keys.toArray(String[]::new));
        if (keys.stream().allMatch(key -> s3.optional(key).isEmpty())) {
            return null;
        }
        URI endpoint = endpoint(s3);
        YamlValue bucket = s3.required("bucket");
        if (!bucket.text().matches("[A-Za-z0-9][\\w.-]{1,62}")) {
            throw bucket.refused("is not the name of a bucket. Give the name alone, with no s3:// and no path");
        }
        boolean pathStyle = s3.flag("pathStyle", true);
        if (!pathStyle
                && (InetAddresses.isUriInetAddress(endpoint.getHost())
                        || bucket.text().contains("_"))) {
            throw s3.required("pathStyle").fault("must be true, since this bucket and endpoint make no host name");
        }
        Matcher amazon = AMAZON_REGION.matcher(endpoint.getHost());
        return new S3Settings(
                endpoint,
                s3.optional("region").map(YamlValue::name).orElse(amazon.matches() ? amazon.group(1) : "us-east-1"),
                bucket.text(),
                s3.optional("prefix").map(S3Settings::prefix).orElse("mailfathom/"),
                s3.required("accessKey").secret(home),
                s3.required("secretKey").secret(home),
                pathStyle,
                s3.optional("trustedCertificate")
                        .map(value -> value.certificate(home))
                        .orElse(null));
    }

    private static URI endpoint(YamlSection s3) {
        YamlValue url = s3.required("endpoint");
        String base = Texts.caseless(url.text()).replaceFirst("/+$", "");
        if (base.matches("(?s).*[@?#].*")) {
            throw url.fault("may hold no login and no query. Give accessKey and secretKey as secret references");
        }
        ModelEndpoint.requirePrivateChannel(s3, url, base, "https://s3.eu-central-1.amazonaws.com");
        URI endpoint = URI.create(base);
        if (!endpoint.getPath().isEmpty()) {
            throw url.refused("may have no path. Give bucket and prefix as keys of their own");
        }
        return endpoint;
    }

    /** Takes only what needs no escape in a URL, since servers differ in how they sign those. */
    private static String prefix(YamlValue value) {
        String prefix = CharMatcher.is('/').trimFrom(value.text());
        if (!prefix.isEmpty()
                && (prefix.length() > 200
                        || !Splitter.on('/').splitToStream(prefix).allMatch(name -> name.matches("[\\w-][\\w.-]*")))) {
            throw value.refused("must be names of letters, digits, '.', '_' and '-', with slashes between them");
        }
        return prefix.isEmpty() ? "" : prefix + "/";
    }
}
