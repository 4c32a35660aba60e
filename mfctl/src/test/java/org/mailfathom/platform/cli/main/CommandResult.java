package org.mailfathom.platform.cli.main;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.ObjectArrays;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import org.mailfathom.platform.config.Home;

/** What {@code mfctl} has printed and returned, when run in the test's JVM. */
record CommandResult(int exitCode, String out, String err) {
    static CommandResult of(Home home, String... arguments) {
        PrintStream realOut = System.out;
        PrintStream realErr = System.err;
        var out = new ByteArrayOutputStream();
        var err = new ByteArrayOutputStream();
        try {
            System.setOut(new PrintStream(out, true, UTF_8));
            System.setErr(new PrintStream(err, true, UTF_8));
            int exitCode = Mfctl.run(ObjectArrays.concat(arguments, "--home=" + home.directory()));
            return new CommandResult(exitCode, out.toString(UTF_8), err.toString(UTF_8));
        } finally {
            System.setOut(realOut);
            System.setErr(realErr);
        }
    }
}
