package org.mailfathom.mail.mailbox;

import java.util.Random;
import org.mailfathom.testing.Mail;

/** A mail whose bytes follow from its number. Every tenth is to be erased, and some are large. */
record NumberedMail(int number) {
    static final String ACCOUNT = "numbered";

    /** The mails below this number are stored as schema version 10 did, and the others are imported. */
    static final int RELEASED = 1_400;

    static NumberedMail withId(String messageId) {
        return new NumberedMail(Integer.parseInt(messageId.replaceAll("\\D", "")));
    }

    boolean isToBeErased() {
        return number % 10 == 7;
    }

    /** It is in no other mail, and here in the subject, the text and the Message-ID. */
    String word() {
        return "quokka" + number + "zebrafinch";
    }

    byte[] bytes() {
        Mail mail = Mail.about(word())
                .header("Message-ID", "<" + word() + "@example.org>")
                .saying(word() + " and more".repeat(number % 50));
        if (number % 121 == 117) {
            byte[] noise = new byte[number % 2 == 0 ? 1_100_000 : 120_000];
            new Random(number).nextBytes(noise);
            mail.with("noise.bin", "application/octet-stream", noise);
        }
        return mail.bytes();
    }
}
