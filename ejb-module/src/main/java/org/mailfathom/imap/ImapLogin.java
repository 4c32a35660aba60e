package org.mailfathom.imap;

import com.google.common.base.CharMatcher;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.eclipse.angus.mail.iap.ResponseHandler;
import org.mailfathom.accounts.Proof;
import org.mailfathom.config.MailServer;
import org.mailfathom.kernel.Product;

/** Makes a connection private, logs in, and turns on the extensions that the mirror uses. */
final class ImapLogin {
    /** What providers say in place of a code, when the password is not the cause. */
    private static final Pattern BUSY =
            Pattern.compile("(?i)too many|maximum number|try again later|temporar|exceeded|bandwidth");

    private static final Pattern WRONG =
            Pattern.compile("(?i)AUTHENTICATIONFAILED|login failures|failed (login|attempt)|password");

    private ImapLogin() {}

    static void perform(Wire wire, MailServer server, Proof proof) throws ImapFault {
        if (server.security() == MailServer.Security.STARTTLS) {
            startTls(wire);
        }
        if (!wire.isAuthenticated()) {
            authenticate(wire, server.username(), proof);
        }
        refreshCapabilities(wire);
        // NetEase opens no folder for a client that has not named itself.
        if (wire.hasCapability("ID")) {
            optionally(wire, () -> wire.id(Map.of("name", Product.NAME, "version", Product.VERSION)));
        }
        if (proof.isToken()) {
            requireMailbox(wire);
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

    private static void authenticate(Wire wire, String username, Proof proof) throws ImapFault {
        String password = proof.secret();
        // A server may say NO and then hang up, and Angus reports only the last of the two.
        List<String> refusals = new ArrayList<>();
        ResponseHandler listener = answer -> {
            if (answer.isTagged() && !answer.isOK()) {
                refusals.add(answer.toString().replaceFirst("\\S+ ", ""));
            }
        };
        wire.addResponseHandler(listener);
        try {
            // LOGIN has no room for characters beyond ASCII.
            boolean needsPlain =
                    wire.hasCapability("LOGINDISABLED") || !CharMatcher.ascii().matchesAllOf(username + password);
            wire.call(() -> {
                if (proof.isToken()) {
                    wire.authoauth2(username, password);
                } else if (needsPlain && wire.hasCapability("AUTH=PLAIN")) {
                    wire.authplain(null, username, password);
                } else {
                    wire.login(username, password);
                }
                return true;
            });
        } catch (ImapFault fault) {
            if (refusals.isEmpty()) {
                throw fault;
            }
            ImapFault refusal = ImapFault.ofAnswer(ImapFault.Kind.LOGIN_REJECTED, proof.hiddenIn(refusals.getFirst()));
            if (refusal.backoff().isPresent()) {
                throw refusal;
            }
            boolean busy = refusal.isTemporary()
                    || (BUSY.matcher(refusal.getMessage()).find()
                            && !WRONG.matcher(refusal.getMessage()).find());
            throw busy ? new ImapFault(ImapFault.Kind.BUSY, refusal.getMessage()) : refusal;
        } finally {
            wire.removeResponseHandler(listener);
        }
    }

    /** Exchange takes any good token, and says only at the next command that it opens no such mailbox. */
    private static void requireMailbox(Wire wire) throws ImapFault {
        try {
            wire.stream("LIST \"\" INBOX", answer -> {});
        } catch (ImapFault fault) {
            if (fault.getMessage().contains("authenticated but not connected")) {
                throw new ImapFault(ImapFault.Kind.LOGIN_REJECTED, fault.getMessage());
            }
            fault.rethrowUnlessRefusal();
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
