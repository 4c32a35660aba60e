package org.mailfathom.imap;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ascii;
import com.google.common.base.Throwables;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.security.cert.CertificateException;
import java.util.List;
import java.util.regex.Pattern;
import javax.net.ssl.SSLPeerUnverifiedException;
import org.mailfathom.kernel.Texts;
import org.mailfathom.mime.PlainText;

/** The mail server did not do what was asked. The message is for the operator, and may quote the server. */
public final class ImapFault extends Exception {
    private static final long serialVersionUID = 1;

    /** RFC 5530's codes for a passing fault. The words after a code may quote a folder's name, and prove nothing. */
    private static final Pattern TRY_LATER =
            Pattern.compile("(?i)\\[(UNAVAILABLE|INUSE|LIMIT|SERVERBUG|OVERQUOTA|THROTTLED)]");

    public enum Kind {
        /** The connection could not be made, or is lost. */
        UNREACHABLE,
        UNTRUSTED_CERTIFICATE,
        LOGIN_REJECTED,
        /** The login was turned away for a reason other than its password. */
        BUSY,
        /** One command failed, and the connection is still good. */
        REFUSED
    }

    private final Kind kind;

    public ImapFault(Kind kind, String message) {
        super(Texts.abbreviated(PlainText.line(message), 400));
        this.kind = kind;
    }

    /** Names a broken connection by its first cause. */
    static ImapFault of(Exception failure) {
        List<Throwable> causes = Throwables.getCausalChain(failure);
        Throwable root = causes.getLast();
        String reason = switch (root) {
            case UnknownHostException unknown -> "its name is not known to DNS";
            case SocketTimeoutException silent -> "it did not answer in time";
            default -> requireNonNullElse(root.getMessage(), root.getClass().getSimpleName());
        };
        boolean certificate = causes.stream()
                .anyMatch(
                        cause -> cause instanceof CertificateException || cause instanceof SSLPeerUnverifiedException);
        return new ImapFault(certificate ? Kind.UNTRUSTED_CERTIFICATE : Kind.UNREACHABLE, reason);
    }

    public Kind kind() {
        return kind;
    }

    /** The server says that the same may work later. */
    public boolean isTemporary() {
        return TRY_LATER.matcher(getMessage()).find();
    }

    /** To ask again would be no use. */
    public boolean isFinal() {
        return kind == Kind.REFUSED
                && (!isTemporary() || Ascii.toUpperCase(getMessage()).contains("[OVERQUOTA]"));
    }

    /** Lets through any fault that the connection did not survive. */
    public void rethrowUnlessRefusal() throws ImapFault {
        if (kind != Kind.REFUSED) {
            throw this;
        }
    }

    @Override
    public String getMessage() {
        return requireNonNull(super.getMessage());
    }
}
