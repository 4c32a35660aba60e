package org.mailfathom.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import java.io.BufferedReader;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.nio.CharBuffer;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.mailfathom.testing.ScriptedImap.Box;
import org.mailfathom.testing.ScriptedImap.Stored;

/** One connection to a {@link ScriptedImap}. {@link ScriptedWrites} has the commands that change something. */
final class ScriptedSession implements Runnable {
    private static final DateTimeFormatter INTERNAL_DATE =
            DateTimeFormatter.ofPattern("dd-MMM-yyyy HH:mm:ss Z", Locale.US).withZone(ZoneOffset.UTC);
    private static final Pattern WORD = Pattern.compile("\"([^\"]*)\"|(\\S+)");

    volatile boolean silent;
    volatile boolean idling;

    private final ScriptedImap server;
    private final Socket socket;
    private final ByteArrayOutputStream out = new ByteArrayOutputStream();
    private final Set<String> enabled = new HashSet<>();
    private final List<String> news = new ArrayList<>();
    private boolean identified;
    private String idleTag;
    private Box open;
    private boolean selected;
    private byte[] literal;

    ScriptedSession(ScriptedImap server, Socket socket) {
        this.server = server;
        this.socket = socket;
    }

    @Override
    public void run() {
        server.sessions.add(this);
        try (socket;
                var in = new BufferedReader(new InputStreamReader(socket.getInputStream(), ISO_8859_1))) {
            socket.setTcpNoDelay(true);
            line("* OK " + server.greeting);
            flush();
            for (String line = in.readLine(); line != null; line = in.readLine()) {
                literal = line.endsWith("}") ? readLiteral(line, in) : null;
                synchronized (server) {
                    serve(line);
                    flush();
                }
            }
        } catch (IOException hungUp) {
            idling = false;
        } finally {
            server.sessions.remove(this);
        }
    }

    private byte[] readLiteral(String line, BufferedReader in) throws IOException {
        socket.getOutputStream().write("+ go on\r\n".getBytes(ISO_8859_1));
        CharBuffer characters = CharBuffer.allocate(Integer.parseInt(line.replaceFirst(".*\\{(\\d+)}", "$1")));
        while (characters.hasRemaining()) {
            if (in.read(characters) < 0) {
                throw new EOFException();
            }
        }
        in.readLine();
        return characters.flip().toString().getBytes(ISO_8859_1);
    }

    void hangUp() {
        try {
            socket.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @SuppressWarnings("ReferenceEquality")
    void tell(Box box, String line) {
        if (box == open) {
            news.add(line);
            try {
                flush();
            } catch (IOException hungUp) {
                hangUp();
            }
        }
    }

    private void serve(String line) throws IOException {
        if (idling) {
            idling = false;
            line(idleTag + " OK done");
            return;
        }
        List<String> words = WORD.matcher(line)
                .results()
                .map(word -> word.group(1) != null ? word.group(1) : word.group(2))
                .toList();
        String command = line.substring(line.indexOf(' ') + 1);
        server.commands.add(command);
        if (command.startsWith("LOGIN") && server.loginAnswer != null) {
            line(server.loginAnswer.replace("TAG", words.get(0)));
        } else if (command.equals("IDLE") && server.hangsUpOnIdle) {
            hangUp();
        } else if (command.equals("IDLE")) {
            idleTag = words.get(0);
            idling = true;
            line("+ idling");
        } else {
            String result = line.length() > server.longestCommand
                    ? "BAD too long"
                    : server.script.answer(command, () -> answer(words, command));
            line(words.get(0) + " " + result);
        }
    }

    private String answer(List<String> words, String command) throws IOException {
        if (server.connectsToNoMailbox && !words.get(1).matches("CAPABILITY|AUTHENTICATE")) {
            return "BAD User is authenticated but not connected.";
        }
        switch (words.get(1)) {
            case "CAPABILITY" -> line(("* CAPABILITY IMAP4rev1 SASL-IR " + server.capabilities).strip());
            case "LOGIN" -> {
                if (server.sessions.size() > server.mostConnections) {
                    return "NO [UNAVAILABLE] Come back in a while";
                }
                if (!words.get(3).equals(ScriptedImap.PASSWORD)) {
                    return "NO [AUTHENTICATIONFAILED] Invalid credentials";
                }
            }
            case "AUTHENTICATE" -> {
                if (!words.get(2).equals("XOAUTH2")
                        || !server.accessTokens.contains(StandInSignIn.tokenIn(words.get(3)))) {
                    return "NO AUTHENTICATE failed.";
                }
            }
            case "ID" -> identified = true;
            case "ENABLE" -> enabled.add(words.get(2));
            case "NAMESPACE" ->
                line("* NAMESPACE ((\"" + server.namespacePrefix + "\" \"" + server.separator + "\")) NIL NIL");
            case "LIST" ->
                server.boxes.forEach((name, box) -> {
                    if (!server.unlistedFolders.contains(name)) {
                        line("* LIST (" + box.attributes + ") \"" + server.separator + "\" \"" + name + "\"");
                    }
                });
            case "STATUS" -> {
                return describe(words.get(2), false);
            }
            case "EXAMINE", "SELECT" -> {
                selected = words.get(1).equals("SELECT");
                line("* FLAGS (\\Seen)");
                line("* OK [PERMANENTFLAGS (" + (selected ? server.permanentFlags : "") + ")] ok");
                return describe(words.get(2), true);
            }
            case "NOOP" -> {}
            default -> {
                return command.startsWith("UID FETCH") && open != null
                        ? fetch(words.get(3), command)
                        : new ScriptedWrites(server, selected ? open : null, this::line)
                                .answer(words, command, literal);
            }
        }
        return "OK done";
    }

    private String describe(String name, boolean opening) {
        Box box = server.boxes.get(name);
        open = opening ? null : open;
        if (box == null
                || box.attributes.contains("\\Noselect")
                || server.brokenFolders.contains(name)
                || (server.opensNothingBeforeId && !identified)) {
            return "NO cannot open " + name;
        }
        boolean condstore = server.capabilities.contains("CONDSTORE");
        if (opening) {
            open = box;
            news.clear();
            line("* " + shown(box).size() + " EXISTS");
            line("* OK [UIDVALIDITY " + box.uidValidity + "] ok");
            line("* OK [UIDNEXT " + box.uidNext + "] ok");
            line(condstore ? "* OK [HIGHESTMODSEQ " + box.modSeq + "] ok" : "* OK [NOMODSEQ] ok");
        } else {
            line("* STATUS \"" + name + "\" (UIDVALIDITY " + box.uidValidity + " UIDNEXT " + box.uidNext + " MESSAGES "
                    + shown(box).size() + (condstore ? " HIGHESTMODSEQ " + box.modSeq : "") + ")");
        }
        return "OK done";
    }

    private NavigableMap<Long, Stored> shown(Box box) {
        return enabled.contains("UIDONLY") ? box.mails : newest(box.mails);
    }

    private NavigableMap<Long, Stored> newest(NavigableMap<Long, Stored> mails) {
        return mails.size() <= server.showsOnlyNewest
                ? mails
                : new TreeMap<>(
                        mails.tailMap(Iterables.get(mails.keySet(), mails.size() - server.showsOnlyNewest), true));
    }

    private String fetch(String set, String command) throws IOException {
        Matcher since = Pattern.compile("CHANGEDSINCE (\\d+)").matcher(command);
        long modSeq = since.find() ? Long.parseLong(since.group(1)) : 0;
        if (command.contains("VANISHED")) {
            open.vanishedAt.forEach((uid, at) -> {
                if (at > modSeq) {
                    line("* VANISHED (EARLIER) " + uid);
                }
            });
        }
        for (var mail : newest(within(shown(open), set)).entrySet()) {
            if (command.contains("RFC822.SIZE") && server.undescribed.contains(mail.getKey())) {
                return "NO Some messages could not be FETCHed";
            }
            if (mail.getValue().modSeq > modSeq && !server.unlisted.contains(mail.getKey())) {
                send(mail.getKey(), mail.getValue(), command);
            }
        }
        return "OK done";
    }

    static NavigableMap<Long, Stored> within(NavigableMap<Long, Stored> mails, String set) {
        NavigableMap<Long, Stored> asked = new TreeMap<>();
        for (String range : Splitter.on(',').split(set)) {
            List<Long> ends = Splitter.on(':')
                    .splitToStream(range)
                    .map(end -> end.equals("*") ? Long.MAX_VALUE : Long.parseLong(end))
                    .toList();
            asked.putAll(mails.subMap(ends.getFirst(), true, ends.getLast(), true));
        }
        return asked;
    }

    private void send(long uid, Stored mail, String command) throws IOException {
        Matcher body =
                Pattern.compile("BODY\\.PEEK\\[([^]]*)](?:<(\\d+)\\.(\\d+)>)?").matcher(command);
        boolean withBody = body.find();
        if (withBody && server.fatal.contains(uid)) {
            flush();
            throw new IOException("hanging up");
        }
        if (withBody && server.withheld.merge(uid, -1, Integer::sum) >= 0) {
            return;
        }
        text(enabled.contains("UIDONLY") ? "* " + uid + " UIDFETCH (" : "* 1 FETCH (UID " + uid + " ");
        text("FLAGS (" + String.join(" ", mail.flags) + ")");
        text(
                command.contains("INTERNALDATE")
                        ? " INTERNALDATE "
                                + (server.undated.contains(uid)
                                        ? "NIL"
                                        : '"' + INTERNAL_DATE.format(mail.receivedAt) + '"')
                        : "");
        text(command.contains("RFC822.SIZE") ? " RFC822.SIZE " + mail.bytes.length : "");
        text(command.contains("X-GM-MSGID") ? " X-GM-MSGID " + mail.gmailId : "");
        if (withBody) {
            String head = new String(mail.bytes, 0, Math.min(mail.bytes.length, 2_000), UTF_8).split("\r\n\r\n", 2)[0];
            byte[] part = switch (body.group(1)) {
                case "" -> mail.bytes;
                case "HEADER" -> (head + "\r\n\r\n").getBytes(UTF_8);
                default ->
                    head.lines()
                            .filter(header -> header.startsWith("Message-ID"))
                            .collect(joining())
                            .getBytes(UTF_8);
            };
            boolean ranged = body.group(2) != null && !server.answersRangesWithTheWhole;
            if (ranged) {
                int from = Math.min(Integer.parseInt(body.group(2)), part.length);
                part = Arrays.copyOfRange(part, from, Math.min(part.length, from + Integer.parseInt(body.group(3))));
            }
            if (body.group(1).isEmpty()) {
                server.downloads.add(head.lines()
                        .filter(header -> header.startsWith("Subject: "))
                        .map(header -> header.substring(9))
                        .findAny()
                        .orElse(""));
            }
            line(" BODY[" + body.group(1) + "]" + (ranged ? "<" + body.group(2) + ">" : "") + " {" + part.length + "}");
            out.writeBytes(part);
        }
        line(")");
    }

    private void text(String text) {
        out.writeBytes(text.getBytes(ISO_8859_1));
    }

    private void line(String line) {
        text(line + "\r\n");
    }

    private void flush() throws IOException {
        if (idling) {
            news.forEach(this::line);
            news.clear();
        }
        if (!silent) {
            out.writeTo(socket.getOutputStream());
        }
        out.reset();
    }
}
