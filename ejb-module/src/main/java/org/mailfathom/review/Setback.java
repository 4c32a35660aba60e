package org.mailfathom.review;

import org.mailfathom.imap.ImapFault;

/**
 * Why an action did not go through, or has not yet.
 *
 * @param code stable, and names nobody
 * @param reason for the caller and the member: it names no host and no login
 */
public record Setback(String code, String reason) {
    public static final Setback UNREACHABLE = new Setback("unreachable", "The mail server cannot be reached.");

    public static final Setback LOGIN_REJECTED =
            new Setback("login_rejected", "The mail server rejects the login. The operator must mend it.");
    public static final Setback GRANT_LOST =
            new Setback("grant_lost", "The credential that asked for it no longer may.");
    static final Setback REST_CANCELLED = new Setback("cancelled", "What had not gone out yet was cancelled.");
    static final Setback INTERRUPTED = new Setback("interrupted", "The server stopped or failed in the middle of it.");
    static final Setback OVERDUE =
            new Setback("overdue", "Its time passed too long ago, while the server was not running.");

    public static Setback sourceChanged(String reason) {
        return new Setback("source_changed", reason);
    }

    public static Setback of(ImapFault fault) {
        return switch (fault.kind()) {
            case REFUSED -> new Setback("server_refused", "The mail server said: " + fault.getMessage());
            case LOGIN_REJECTED -> LOGIN_REJECTED;
            case BUSY -> new Setback("server_busy", "The mail server is busy. It is tried again later.");
            case UNREACHABLE, UNTRUSTED_CERTIFICATE -> UNREACHABLE;
        };
    }
}
