package org.mailfathom.imap;

import com.google.common.base.CharMatcher;
import java.util.Map;
import org.mailfathom.config.MailServer;
import org.mailfathom.kernel.Product;

/** Makes a connection private, logs in, and turns on the extensions that the mirror uses. */
final class ImapLogin {
    private ImapLogin() {}

    static void perform(Wire wire, MailServer server) throws ImapFault {
        if (server.security() == MailServer.Security.STARTTLS) {
            startTls(wire);
        }
        if (!wire.isAuthenticated()) {
            authenticate(wire, server.username(), server.password().reveal());
        }
        refreshCapabilities(wire);
        // NetEase opens no folder for a client that has not named itself.
        if (wire.hasCapability("ID")) {
            optionally(wire, () -> wire.id(Map.of("name", Product.NAME, "version", Product.VERSION)));
        }
        enable(wire, "QRESYNC");
        // Without it, Yahoo shows only the newest mail of each folder.
        if (wire.hasCapability("MESSAGELIMIT*")) {
            enable(wire, "UIDONLY");
        }
    }

    private static void startTls(Wire wire) throws ImapFault {
        // A greeting that says "logged in already" would otherwise keep the connection in the clear.
        if (wire.isAuthenticated() || !wire.hasCapability("STARTTLS")) {
            throw new ImapFault(ImapFault.Kind.UNREACHABLE, "it does not offer STARTTLS, so the password was not sent");
        }
        wire.call(() -> {
            wire.startTLS();
            return true;
        });
        refreshCapabilities(wire);
    }

    private static void authenticate(Wire wire, String username, String password) throws ImapFault {
        try {
            // LOGIN has no room for characters beyond ASCII.
            boolean needsPlain =
                    wire.hasCapability("LOGINDISABLED") || !CharMatcher.ascii().matchesAllOf(username + password);
            wire.call(() -> {
                if (needsPlain && wire.hasCapability("AUTH=PLAIN")) {
                    wire.authplain(null, username, password);
                } else {
                    wire.login(username, password);
                }
                return true;
            });
        } catch (ImapFault fault) {
            String said = fault.getMessage();
            boolean rejected = said.contains("[AUTHENTICATIONFAILED]")
                    || (fault.kind() == ImapFault.Kind.REFUSED && !fault.isTemporary());
            if (!rejected) {
                fault.rethrowUnlessRefusal();
            }
            throw new ImapFault(
                    rejected ? ImapFault.Kind.LOGIN_REJECTED : ImapFault.Kind.BUSY, said.replace(password, "…"));
        }
    }

    private static void refreshCapabilities(Wire wire) throws ImapFault {
        wire.call(() -> {
            wire.capability();
            return true;
        });
    }

    private static void enable(Wire wire, String extension) throws ImapFault {
        if (wire.hasCapability(extension)) {
            optionally(wire, () -> {
                wire.enable(extension);
                return true;
            });
        }
    }

    private static void optionally(Wire wire, Wire.Call<?> call) throws ImapFault {
        try {
            wire.call(call);
        } catch (ImapFault fault) {
            fault.rethrowUnlessRefusal();
        }
    }
}
