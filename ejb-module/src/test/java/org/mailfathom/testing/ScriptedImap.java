package org.mailfathom.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Maps;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;

/** An IMAP server in memory, which a test can change at will and give the quirks of real providers. */
public final class ScriptedImap implements AutoCloseable {
    public static final String PASSWORD = "right password";

    /** One mail in one folder. */
    public static final class Stored {
        final byte[] bytes;
        final Instant receivedAt;
        final long gmailId;
        Set<String> flags = Set.of();
        long modSeq;

        Stored(byte[] bytes, Instant receivedAt, long gmailId) {
            this.bytes = bytes;
            this.receivedAt = receivedAt;
            this.gmailId = gmailId;
        }

        public byte[] bytes() {
            return bytes;
        }

        public Set<String> flags() {
            return flags;
        }
    }

    static final class Box {
        final NavigableMap<Long, Stored> mails = new TreeMap<>();
        final Map<Long, Long> vanishedAt = new TreeMap<>();
        String attributes = "";
        long uidValidity;
        long uidNext = 1;
        long modSeq = 1;
    }

    /** What the server would do with a command. It gives the tagged answer. */
    public interface Command {
        String call() throws IOException;
    }

    /** Stands before each command. To throw is to hang up. */
    public interface Script {
        String answer(String command, Command faithful) throws IOException;
    }

    public static final Script FAITHFUL = (command, faithful) -> faithful.call();

    public volatile Script script = FAITHFUL;
    public volatile String greeting = "ready";
    public volatile String capabilities = "IDLE";
    public volatile char separator = '/';
    public volatile String namespacePrefix = "";
    public volatile int mostConnections = 100;
    public volatile int longestCommand = 100_000;
    public volatile int showsOnlyNewest = Integer.MAX_VALUE;
    public volatile long uidStep = 1;
    public volatile boolean opensNothingBeforeId;
    public volatile boolean answersRangesWithTheWhole;

    /** By UID: how many more fetches of its body are answered with OK and no data. */
    public final Map<Long, Integer> withheld = new ConcurrentHashMap<>();

    /** UIDs whose body the server hangs up on. */
    public final Set<Long> fatal = ConcurrentHashMap.newKeySet();

    /** UIDs that are counted, and missing from listings. */
    public final Set<Long> unlisted = ConcurrentHashMap.newKeySet();

    /** UIDs that end, with NO, any FETCH that asks for their size. */
    public final Set<Long> undescribed = ConcurrentHashMap.newKeySet();

    /** UIDs whose INTERNALDATE is NIL. */
    public final Set<Long> undated = ConcurrentHashMap.newKeySet();

    /** What a login gets in place of its answer, with TAG for the tag. */
    public volatile String loginAnswer;

    /** Those that XOAUTH2 takes. */
    public volatile Set<String> accessTokens = Set.of();

    /** As at Exchange, when a good token is not for that mailbox. */
    public volatile boolean connectsToNoMailbox;

    public volatile boolean hangsUpOnIdle;
    public volatile String permanentFlags = "\\Answered \\Flagged \\Deleted \\Seen \\Draft \\*";

    /** What an APPEND gets, in place of being carried out. */
    public volatile String appendAnswer;

    /** How many more APPENDs are carried out, and then hung up on. */
    public final AtomicInteger unansweredAppends = new AtomicInteger();

    public final Set<String> unlistedFolders = ConcurrentHashMap.newKeySet();
    public final Set<String> brokenFolders = ConcurrentHashMap.newKeySet();
    public final List<String> commands = new CopyOnWriteArrayList<>();

    /** The subject of each body that was sent, in order. */
    public final List<String> downloads = Collections.synchronizedList(new ArrayList<>());

    final Map<String, Box> boxes = new LinkedHashMap<>();
    final Set<ScriptedSession> sessions = ConcurrentHashMap.newKeySet();
    private final ServerSocket listener;
    private volatile boolean down;
    private long counter = 1_000;

    public ScriptedImap() {
        try {
            listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        create("INBOX");
        Thread.ofPlatform().daemon().start(this::accept);
    }

    public int port() {
        return listener.getLocalPort();
    }

    /** Folder names are as they go over the wire. */
    public synchronized void create(String name, String... attributes) {
        Box box = boxes.computeIfAbsent(name, unused -> new Box());
        box.uidValidity = box.uidValidity == 0 ? ++counter : box.uidValidity;
        box.attributes = attributes.length == 0 ? box.attributes : String.join(" ", attributes);
    }

    /** Each mail is a minute newer than the one before, and all are years old. */
    public synchronized long deliver(Mail mail, String... folders) {
        return deliver(mail.bytes(), Instant.parse("2020-01-01T00:00:00Z").plusSeconds(60 * (counter + 1)), folders);
    }

    /** To the inbox unless folders are named. Gives the UID in the last of them. */
    public synchronized long deliver(byte[] bytes, Instant receivedAt, String... folders) {
        var mail = new Stored(bytes, receivedAt, ++counter);
        long uid = 0;
        for (String folder : folders.length == 0 ? new String[] {"INBOX"} : folders) {
            uid = put(folder, mail);
        }
        return uid;
    }

    /** Other bytes under the same UID, which IMAP forbids. */
    public synchronized void rewrite(String folder, long uid, Mail mail) {
        boxes.get(folder)
                .mails
                .compute(uid, (unused, before) -> new Stored(mail.bytes(), before.receivedAt, before.gmailId));
        setFlags(folder, uid);
    }

    public synchronized long copy(String from, long uid, String to) {
        return put(to, boxes.get(from).mails.get(uid));
    }

    public synchronized long move(String from, long uid, String to) {
        long copied = copy(from, uid, to);
        expunge(from, uid);
        return copied;
    }

    public synchronized void expunge(String folder, long uid) {
        Box box = boxes.get(folder);
        box.mails.remove(uid);
        box.vanishedAt.put(uid, ++box.modSeq);
        announce(box, "* 1 EXPUNGE");
    }

    public synchronized void setFlags(String folder, long uid, String... flags) {
        Box box = boxes.get(folder);
        box.mails.get(uid).flags = Set.of(flags);
        box.mails.get(uid).modSeq = ++box.modSeq;
        announce(box, "* 1 FETCH (FLAGS ())");
    }

    /** With the folders below it. */
    public synchronized void rename(String from, String to) {
        for (String name : List.copyOf(boxes.keySet())) {
            if (name.equals(from) || name.startsWith(from + separator)) {
                boxes.put(to + name.substring(from.length()), boxes.remove(name));
            }
        }
    }

    public synchronized void delete(String folder) {
        boxes.remove(folder);
    }

    /** A new UIDVALIDITY, under which the mails have their UIDs in the opposite order. */
    public synchronized void renumber(String folder) {
        Box before = boxes.remove(folder);
        create(folder, before.attributes);
        before.mails.descendingMap().values().forEach(mail -> put(folder, mail));
    }

    public synchronized Map<String, Map<Long, Stored>> contents() {
        Map<String, Map<Long, Stored>> contents = new TreeMap<>();
        boxes.forEach((name, box) -> contents.put(name, new TreeMap<>(box.mails)));
        return contents;
    }

    /** The text of each mail in a folder, by UID. */
    public synchronized NavigableMap<Long, String> mailsIn(String folder) {
        return new TreeMap<>(Maps.transformValues(
                boxes.getOrDefault(folder, new Box()).mails, mail -> new String(mail.bytes, UTF_8)));
    }

    public synchronized Set<String> flagsOf(String folder, long uid) {
        return boxes.get(folder).mails.get(uid).flags;
    }

    /** The connections that are open stay open, and never answer again. */
    public void fallSilent() {
        sessions.forEach(session -> session.silent = true);
    }

    public boolean isIdling() {
        return sessions.stream().anyMatch(session -> session.idling);
    }

    public void setDown(boolean isDown) {
        down = isDown;
        if (isDown) {
            sessions.forEach(ScriptedSession::hangUp);
        }
    }

    public long count(String commandStart) {
        return commands.stream()
                .filter(command -> command.startsWith(commandStart))
                .count();
    }

    long put(String folder, Stored mail) {
        create(folder);
        Box box = boxes.get(folder);
        var copy = new Stored(mail.bytes, mail.receivedAt, mail.gmailId);
        copy.flags = mail.flags;
        copy.modSeq = ++box.modSeq;
        long uid = box.uidNext;
        box.uidNext += uidStep;
        box.mails.put(uid, copy);
        announce(box, "* " + box.mails.size() + " EXISTS");
        return uid;
    }

    private void announce(Box box, String news) {
        sessions.forEach(session -> session.tell(box, news));
    }

    private void accept() {
        while (!listener.isClosed()) {
            try {
                Socket socket = listener.accept();
                if (down) {
                    socket.close();
                } else {
                    Thread.ofPlatform().daemon().start(new ScriptedSession(this, socket));
                }
            } catch (IOException closed) {
                return;
            }
        }
    }

    @Override
    public void close() throws IOException {
        listener.close();
        setDown(true);
    }
}
