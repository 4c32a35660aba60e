package org.mailfathom.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.MessageDigest;
import java.security.Signature;
import java.util.Base64;
import java.util.List;
import java.util.Locale;

/** Signs mail as RFC 6376 says, with relaxed headers and a simple body. It shares no code with the verifier. */
public final class DkimKey {
    private final String domain;
    private final String selector;
    private final KeyPair pair;

    public DkimKey(String domain, String selector, int bits) throws GeneralSecurityException {
        this.domain = domain;
        this.selector = selector;
        KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
        generator.initialize(bits);
        pair = generator.generateKeyPair();
    }

    /** A line for {@link StandInDns#publish}. */
    public String record() {
        return selector + "._domainkey." + domain + " TXT "
                + Splitter.fixedLength(200)
                        .splitToStream(
                                "v=DKIM1; k=rsa; p=" + base64(pair.getPublic().getEncoded()))
                        .collect(joining("\" \"", "\"", "\"\n"));
    }

    /** {@code hash} is sha256 or sha1, and {@code names} are the headers to sign, with colons between them. */
    public String sign(Mail mail, String hash, String names) throws GeneralSecurityException {
        String text = new String(mail.bytes(), UTF_8);
        int end = text.indexOf("\r\n\r\n");
        List<String> headers = Splitter.onPattern("\r\n(?![ \t])").splitToList(text.substring(0, end));
        byte[] bodyHash = MessageDigest.getInstance(hash.replace("sha", "SHA-"))
                .digest(text.substring(end + 4).getBytes(UTF_8));
        String field = "DKIM-Signature: v=1; a=rsa-%s; c=relaxed/simple; d=%s; s=%s;\r\n h=%s;\r\n bh=%s; b="
                .formatted(hash, domain, selector, names, base64(bodyHash));
        var signed = new StringBuilder();
        for (String name : Splitter.on(':').split(names.toLowerCase(Locale.ROOT))) {
            headers.stream()
                    .map(DkimKey::relaxed)
                    .filter(header -> header.startsWith(name + ":"))
                    .forEach(header -> signed.append(header).append("\r\n"));
        }
        Signature signature = Signature.getInstance(hash.toUpperCase(Locale.ROOT) + "withRSA");
        signature.initSign(pair.getPrivate());
        signature.update((signed + relaxed(field)).getBytes(UTF_8));
        return field + base64(signature.sign()) + "\r\n" + text;
    }

    private static String relaxed(String header) {
        int colon = header.indexOf(':');
        return header.substring(0, colon + 1).toLowerCase(Locale.ROOT)
                + header.substring(colon + 1).replaceAll("\\s+", " ").strip();
    }

    private static String base64(byte[] bytes) {
        return Base64.getEncoder().encodeToString(bytes);
    }
}
