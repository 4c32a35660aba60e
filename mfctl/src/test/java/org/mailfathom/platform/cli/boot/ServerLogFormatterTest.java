package org.mailfathom.platform.cli.boot;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import org.junit.jupiter.api.Test;

class ServerLogFormatterTest {
    @Test
    void aFailureIsOneLineWithItsPlaceAndWithoutWhatItQuotes() {
        var event = new LogRecord(Level.SEVERE, "Account work failed\nSEVERE forged");
        event.setLoggerName("org.mailfathom.mail.sync");
        event.setThrown(new IOException(
                new IllegalArgumentException("For input: my diagnosis", new NoSuchFileException("/home/mail"))));

        assertThat(new ServerLogFormatter().format(event))
                .hasLineCount(1)
                .contains(
                        "SEVERE Account work failed",
                        "IllegalArgumentException",
                        "NoSuchFileException /home/mail",
                        "ServerLogFormatterTest.java:")
                .doesNotContain("diagnosis");
    }

    @Test
    void noAddressIsWrittenAndNothingOfAFailureThatTheContainerPutsIntoItsMessage() {
        var event =
                new LogRecord(Level.WARNING, "For <ann.b+x@example.org>: a.ParseException: my diagnosis\n\tat more");
        event.setLoggerName("jakarta.enterprise");

        assertThat(new ServerLogFormatter().format(event).strip())
                .endsWith(" WARNING For <[address]>: a.ParseException");
    }
}
