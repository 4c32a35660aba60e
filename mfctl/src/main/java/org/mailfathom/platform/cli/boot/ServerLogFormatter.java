package org.mailfathom.platform.cli.boot;

import static java.util.stream.Collectors.joining;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.logging.Formatter;
import java.util.logging.LogRecord;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Formats the server's log as one line for each event. Payara loads it by name.
 * An exception is given by its types and stack frames. Its message is left out unless its type is known
 * to be safe, since a parser's message may quote a user's data.
 */
public final class ServerLogFormatter extends Formatter {
    /** For debugging: whole stack traces follow their lines, and may quote users' data. */
    private static final boolean TRACES = Boolean.getBoolean("mailfathom.log.traces");

    private static final int MAX_TEXT_LENGTH = 2_000;
    private static final int MAX_CAUSES = 12;
    private static final int MAX_OWN_FRAMES = 4;
    private static final Pattern ADDRESS =
            Pattern.compile("[^\\s@<>\"'(),;:\\[\\]]{1,64}+@[\\p{L}\\p{N}-]++(?:\\.[\\p{L}\\p{N}-]++)++");
    private static final Pattern BREAK = Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}]\\s*+");
    private static final Pattern TYPES_WITH_SAFE_MESSAGES = Pattern.compile(
            "java\\.(nio\\.file\\..*|io\\.IOException|io\\.FileNotFoundException|net\\.\\w+|lang\\.\\w+Error|lang\\.ClassNotFoundException|lang\\.NullPointerException|sql\\..*)"
                    + "|org\\.flywaydb\\..*|org\\.h2\\.mvstore\\..*|org\\.jboss\\.weld\\.exceptions\\.De\\w+|org\\.mailfathom\\.\\w+\\.config\\..*"
                    + "|org\\.mailfathom\\.platform\\.s3\\.S3Exception");

    @Override
    public String format(LogRecord event) {
        String text = String.valueOf(formatMessage(event));
        // The container puts whole failures into its messages, from their second line or their type on.
        String message = String.valueOf(event.getLoggerName()).startsWith("org.mailfathom")
                ? text
                : text.strip().lines().findFirst().orElse("").replaceFirst("(?<=Exception): .*", "");
        return String.format(
                Locale.ROOT,
                "%1$tF %1$tT %2$s %3$s%n",
                event.getInstant().atZone(ZoneId.systemDefault()),
                event.getLevel().getName(),
                cleaned(message)
                        + (event.getThrown() instanceof Throwable failure
                                ? ": " + describe(failure) + traceOf(failure)
                                : ""));
    }

    private static String describe(Throwable failure) {
        List<Throwable> causes = Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
                .limit(MAX_CAUSES)
                .toList();
        StackTraceElement[] frames = causes.getLast().getStackTrace();
        return causes.stream().map(ServerLogFormatter::describeOne).distinct().collect(joining(", from "))
                + Stream.concat(
                                Stream.of(frames).limit(1),
                                Stream.of(frames)
                                        .filter(frame -> frame.getClassName().startsWith("org.mailfathom")
                                                && frame.getLineNumber() > 0)
                                        .limit(MAX_OWN_FRAMES))
                        .distinct()
                        .map(frame -> frame.getFileName() + ":" + frame.getLineNumber())
                        .collect(joining(" < ", " (at ", ")"));
    }

    private static String traceOf(Throwable failure) {
        var trace = new StringWriter();
        if (TRACES) {
            failure.printStackTrace(new PrintWriter(trace.append('\n')));
        }
        return trace.toString();
    }

    private static String describeOne(Throwable cause) {
        Class<?> type = cause.getClass();
        boolean hasOwnMessage = cause.getMessage() != null
                && (cause.getCause() == null
                        || !cause.getMessage().contains(cause.getCause().toString()));
        return type.getSimpleName()
                + (cause instanceof SQLException sql ? " " + sql.getSQLState() : "")
                + (hasOwnMessage
                                && TYPES_WITH_SAFE_MESSAGES
                                        .matcher(type.getName())
                                        .matches()
                        ? " " + cleaned(String.valueOf(cause.getMessage()))
                        : "");
    }

    private static String cleaned(String text) {
        String masked = ADDRESS.matcher(text.substring(0, Math.min(text.length(), 2 * MAX_TEXT_LENGTH)))
                .replaceAll("[address]");
        return BREAK.matcher(masked.substring(0, Math.min(masked.length(), MAX_TEXT_LENGTH)))
                .replaceAll(" ");
    }
}
