package org.mailfathom.testing;

/** Writes bounces and complaints. */
public final class Reports {
    private Reports() {}

    /** For a mail that is returned by its headers. */
    public static Mail bounce(String returned, String recipient, String status) {
        return report(
                "delivery-status",
                "Reporting-MTA: dns; mx.example.org\n\nFinal-Recipient: rfc822; " + recipient
                        + "\nAction: failed\nStatus: " + status + "\n",
                "text/rfc822-headers",
                returned.replace("\r", "").replaceFirst("(?s)\n\n.*", "\n"));
    }

    public static Mail complaint(String returned, String type) {
        return report(
                        "feedback-report",
                        "Feedback-Type: " + type + "\nUser-Agent: Loop/1\nVersion: 1\n",
                        "message/rfc822",
                        returned.replace("\r", ""))
                .from("loop@provider.example");
    }

    public static Mail report(String kind, String fields, String returnedType, String returned) {
        return Mail.about("Undelivered")
                .from("MAILER-DAEMON@example.org")
                .header("Content-Type", "multipart/report; report-type=" + kind + "; boundary=r")
                .saying("--r\n\nSorry.\n--r\nContent-Type: message/" + kind + "\n\n" + fields + "\n--r\nContent-Type: "
                        + returnedType + "\n\n" + returned + "\n--r--");
    }
}
