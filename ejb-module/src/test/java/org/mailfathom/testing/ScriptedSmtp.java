package org.mailfathom.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import jakarta.mail.MessagingException;
import jakarta.mail.Session;
import jakarta.mail.internet.MimeMessage;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;

/** An SMTP server in memory that can refuse, hang up or fall silent at each step of the dialogue. */
public final class ScriptedSmtp implements Closeable {
    public static final String HANG_UP = "hang up";
    public static final String STALL = "stall";

    public enum Step {
        GREETING,
        EHLO,
        AUTH,
        MAIL,
        RCPT,
        DATA,
        /** After the mail's first line. It takes no reply. */
        BODY,
        /** After the final dot. The mail is delivered, unless the reply says otherwise. */
        DOT,
        QUIT
    }

    public record Delivered(String sender, List<String> recipients, String text) {
        public MimeMessage parsed() throws MessagingException {
            return new MimeMessage(
                    Session.getInstance(new Properties()), new ByteArrayInputStream(text.getBytes(ISO_8859_1)));
        }
    }

    /** In place of the usual reply: another, {@link #HANG_UP} or {@link #STALL}. */
    public final Map<Step, String> script = new ConcurrentHashMap<>();

    public final Map<String, String> repliesByRecipient = new ConcurrentHashMap<>();
    public final List<Delivered> delivered = new CopyOnWriteArrayList<>();
    public final Queue<String> commands = new ConcurrentLinkedQueue<>();

    /** It takes that many mails, and stalls before it says so of the last. */
    public volatile int stallAtMail = -1;

    /** A name that it does not take in EHLO or HELO. */
    public volatile String refusedGreeting = "";

    public volatile boolean offersUtf8;

    /** Those that XOAUTH2 takes. */
    public volatile Set<String> accessTokens = Set.of();

    private final ServerSocket listener;
    private final Semaphore stalls = new Semaphore(0);

    public ScriptedSmtp() {
        try {
            listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        Thread.ofPlatform().daemon().start(this::accept);
    }

    /** The account's key that leads here. */
    public String setting() {
        return "smtp: {host: 127.0.0.1, port: " + listener.getLocalPort()
                + ", security: none, password: 'file:password'}";
    }

    public boolean isStalling() {
        return stalls.hasQueuedThreads();
    }

    /** From now on it behaves, and a dialogue that it has stalled goes on. */
    public void recover() {
        script.clear();
        repliesByRecipient.clear();
        stalls.release(stalls.getQueueLength());
    }

    /** The same for one step alone. */
    public void pass(Step step) {
        script.remove(step);
        stalls.release(stalls.getQueueLength());
    }

    public Delivered only() {
        assertThat(delivered).hasSize(1);
        return delivered.getFirst();
    }

    private void accept() {
        while (!listener.isClosed()) {
            try {
                Socket socket = listener.accept();
                Thread.ofPlatform().daemon().start(() -> serve(socket));
            } catch (IOException closed) {
                return;
            }
        }
    }

    private void serve(Socket socket) {
        try (socket;
                var in = new BufferedReader(new InputStreamReader(socket.getInputStream(), ISO_8859_1))) {
            OutputStream out = socket.getOutputStream();
            String sender = "";
            List<String> recipients = new ArrayList<>();
            reply(out, Step.GREETING, "220 ready");
            for (String line = in.readLine(); line != null; line = in.readLine()) {
                commands.add(line);
                String address = line.replaceFirst(".*<(.*)>.*", "$1");
                switch (line.replaceFirst(" .*", "")) {
                    case "EHLO", "HELO" ->
                        reply(
                                out,
                                Step.EHLO,
                                line.substring(5).equals(refusedGreeting)
                                        ? "550 5.7.1 Not that name"
                                        : "250-hello\r\n250-SIZE 100000000\r\n"
                                                + (offersUtf8 ? "250-8BITMIME\r\n250-SMTPUTF8\r\n" : "")
                                                + "250 AUTH PLAIN XOAUTH2");
                    case "AUTH" ->
                        reply(
                                out,
                                Step.AUTH,
                                !line.startsWith("AUTH XOAUTH2 ")
                                                || accessTokens.contains(StandInSignIn.tokenIn(line.substring(13)))
                                        ? "235 welcome"
                                        : "535 5.7.3 no");
                    case "MAIL" -> {
                        recipients.clear();
                        sender = reply(out, Step.MAIL, "250 ok") ? address : "";
                    }
                    case "RCPT" -> {
                        if (reply(out, Step.RCPT, repliesByRecipient.getOrDefault(address, "250 ok"))) {
                            recipients.add(address);
                        }
                    }
                    case "DATA" -> {
                        if (reply(out, Step.DATA, "354 go on")) {
                            take(new Delivered(sender, List.copyOf(recipients), read(in)), out);
                        }
                    }
                    case "QUIT" -> reply(out, Step.QUIT, "221 bye");
                    default -> out.write("250 ok\r\n".getBytes(ISO_8859_1));
                }
            }
        } catch (IOException hungUp) {
            commands.add("(the line is closed)");
        }
    }

    private String read(BufferedReader in) throws IOException {
        var text = new StringBuilder();
        for (String line = in.readLine(); !".".equals(line); line = in.readLine()) {
            if (line == null) {
                throw new EOFException();
            }
            if (text.isEmpty()) {
                misbehave(Step.BODY);
            }
            text.append(line.startsWith(".") ? line.substring(1) : line).append("\r\n");
        }
        return text.toString();
    }

    private void take(Delivered mail, OutputStream out) throws IOException {
        if (!script.getOrDefault(Step.DOT, "").matches("[45]\\d\\d.*")) {
            delivered.add(mail);
        }
        if (delivered.size() == stallAtMail) {
            stalls.acquireUninterruptibly();
        }
        reply(out, Step.DOT, "250 queued");
    }

    /** Says whether the reply was a yes. */
    private boolean reply(OutputStream out, Step step, String usual) throws IOException {
        String reply = misbehave(step).orElse(usual);
        out.write((reply + "\r\n").getBytes(ISO_8859_1));
        return reply.matches("(?s)[23].*");
    }

    private Optional<String> misbehave(Step step) throws IOException {
        String scripted = script.get(step);
        if (STALL.equals(scripted)) {
            stalls.acquireUninterruptibly();
            return Optional.empty();
        }
        if (HANG_UP.equals(scripted)) {
            throw new IOException("hanging up");
        }
        return Optional.ofNullable(scripted);
    }

    @Override
    public void close() throws IOException {
        listener.close();
        recover();
    }
}
