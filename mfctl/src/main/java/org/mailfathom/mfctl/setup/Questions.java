package org.mailfathom.mfctl.setup;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.Console;
import java.io.IOException;
import java.io.InputStreamReader;
import org.mailfathom.mfctl.CommandFailure;

/** Asks the person at the terminal, or reads the answers from standard input, one on a line. */
final class Questions {
    private final BufferedReader answers = new BufferedReader(new InputStreamReader(System.in, UTF_8));

    /** An empty answer gives the usual one. The option is how a script would say it. */
    String ask(String question, String usual, String option) throws IOException {
        System.err.print(question + (usual.isEmpty() ? "" : " [" + usual + "]") + ": ");
        System.err.flush();
        String answer = next(option).strip();
        return answer.isEmpty() ? usual : answer;
    }

    /** Never an option: other users can read a command line. */
    @SuppressWarnings("SystemConsoleNull") // null before JDK 22, and again from 25, where there is no terminal
    String password() throws IOException {
        Console terminal = System.console();
        char[] typed = terminal == null ? null : terminal.readPassword("Password: ");
        if (typed == null) {
            System.err.println("Password (from standard input)");
        }
        String password = typed == null ? next("the password on standard input") : new String(typed);
        if (password.isEmpty()) {
            throw new CommandFailure("The password is empty. Nothing was added.");
        }
        return password;
    }

    private String next(String option) throws IOException {
        String line = answers.readLine();
        if (line == null) {
            throw new CommandFailure("The input ended. In a script, give " + option + ". Nothing was added.");
        }
        return line;
    }
}
