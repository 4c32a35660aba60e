package org.mailfathom.sync;

import com.google.common.base.CharMatcher;
import org.mailfathom.accounts.Problem;
import org.mailfathom.accounts.Provider;
import org.mailfathom.accounts.ProviderTokens;
import org.mailfathom.config.AccountSettings;
import org.mailfathom.config.MailServer;
import org.mailfathom.config.Secret;
import org.mailfathom.imap.ImapFault;

/** Says what a failed connection means, and how the operator mends it. */
public final class ImapAdvice {
    private ImapAdvice() {}

    static Problem problem(AccountSettings account, ImapFault fault) {
        Problem.Kind kind = switch (fault.kind()) {
            case UNREACHABLE, REFUSED -> Problem.Kind.UNREACHABLE;
            case BUSY -> Problem.Kind.SERVER_BUSY;
            case LOGIN_REJECTED -> Problem.Kind.LOGIN_REJECTED;
            case UNTRUSTED_CERTIFICATE -> Problem.Kind.UNTRUSTED_CERTIFICATE;
        };
        return new Problem(kind, what(account.imap(), fault) + " " + remedy(account, fault));
    }

    public static String what(MailServer server, ImapFault fault) {
        String name = server.host() + ":" + server.port();
        String said = CharMatcher.is('.').trimTrailingFrom(fault.getMessage());
        return switch (fault.kind()) {
            case UNREACHABLE -> name + " cannot be reached: " + said + ".";
            case REFUSED -> name + " refused a command: " + said + ".";
            case BUSY -> name + " is busy: " + said + ".";
            case LOGIN_REJECTED -> name + " rejected the login: " + said + ".";
            case UNTRUSTED_CERTIFICATE -> "The certificate of " + name + " is not trusted: " + said + ".";
        };
    }

    public static String remedy(AccountSettings account, ImapFault fault) {
        return switch (fault.kind()) {
            case UNREACHABLE, REFUSED ->
                "Check the network, and host, port and security (tls is usual on 993, starttls on 143).";
            case BUSY -> "This is not about the password. If it goes on, close other clients of this account.";
            case LOGIN_REJECTED ->
                !(account.imap().password() instanceof Secret password)
                        ? new ProviderTokens(account).remedy()
                        : "Check the username, and put the right password in " + password.reference() + "."
                                + Provider.ofImapHost(account.imap().host())
                                        .map(Provider::advice)
                                        .map(advice -> " " + advice)
                                        .orElse("");
            case UNTRUSTED_CERTIFICATE ->
                "If it is your own server's, as with Proton Mail Bridge, save it in the home as " + account.id()
                        + ".pem, and write trustedCertificate: \"file:" + account.id()
                        + ".pem\" under the account, for IMAP and SMTP. It must name the host.";
        };
    }
}
