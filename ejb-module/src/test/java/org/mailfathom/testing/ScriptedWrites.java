package org.mailfathom.testing;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Joiner;
import com.google.common.base.Splitter;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.mailfathom.testing.ScriptedImap.Box;

/** The commands of a {@link ScriptedImap} that change something, and SEARCH. {@code selected} is null under EXAMINE. */
record ScriptedWrites(ScriptedImap server, Box selected, Consumer<String> untagged) {
    private static final String DELETED = "\\Deleted";
    private static final String ALL_MAIL = "[Gmail]/All Mail";
    private static final String TRASH = "[Gmail]/Trash";

    String answer(List<String> words, String command, byte[] literal) throws IOException {
        List<String> flags = Splitter.on(' ')
                .omitEmptyStrings()
                .splitToList(command.replaceFirst("[^(]*(?:\\(([^)]*)\\).*)?", "$1"));
        switch (words.get(1)) {
            case "APPEND" -> {
                return append(words.get(2), flags, literal);
            }
            case "CREATE" -> server.create(words.get(2));
            case "RENAME" -> server.rename(words.get(2), words.get(3));
            case "DELETE" -> server.delete(words.get(2));
            case "SUBSCRIBE", "UNSUBSCRIBE" -> {}
            default -> {
                return selected == null ? "BAD not now" : inFolder(words, command, flags);
            }
        }
        return "OK done";
    }

    private String inFolder(List<String> words, String command, List<String> flags) throws IOException {
        // As Dovecot does once a folder has another UIDVALIDITY.
        String folder = Maps.filterValues(server.boxes, selected::equals).keySet().stream()
                .findAny()
                .orElseThrow(() -> new IOException("hanging up"));
        switch (words.get(1).equals("UID") ? "UID " + words.get(2) : words.get(1)) {
            case "UID STORE" -> {
                for (long uid : named(words.get(3))) {
                    Set<String> now = selected.mails.get(uid).flags;
                    String[] after = (words.get(4).startsWith("+")
                                    ? Sets.union(now, Set.copyOf(flags))
                                    : Sets.difference(now, Set.copyOf(flags)))
                            .toArray(String[]::new);
                    server.setFlags(folder, uid, after);
                    for (String label : isGmail() ? server.boxes.keySet() : Set.<String>of()) {
                        uidOf(selected.mails.get(uid), label).ifPresent(same -> server.setFlags(label, same, after));
                    }
                }
            }
            case "UID SEARCH" ->
                untagged.accept("* SEARCH"
                        + marked(words.get(3).equals("DELETED")).stream()
                                .filter(uid -> !command.contains("HEADER")
                                        || server.mailsIn(folder).get(uid).contains("Message-ID: " + words.getLast()))
                                .map(uid -> " " + uid)
                                .collect(joining()));
            case "UID COPY", "UID MOVE" -> {
                return transfer(
                        folder, named(words.get(3)), words.get(4), words.get(2).equals("MOVE"));
            }
            case "UID EXPUNGE" ->
                marked(true).stream().filter(named(words.get(3))::contains).forEach(uid -> server.expunge(folder, uid));
            case "EXPUNGE" -> marked(true).forEach(uid -> server.expunge(folder, uid));
            default -> {
                return "BAD unknown";
            }
        }
        return "OK done";
    }

    private String transfer(String from, List<Long> uids, String to, boolean move) {
        if (!server.boxes.containsKey(to)) {
            return "NO [TRYCREATE] no such folder";
        }
        if (isProton() && (to.equals("All Mail") || (move && from.equals("All Mail")))) {
            return "NO operation not allowed";
        }
        List<Long> copies = new ArrayList<>();
        for (long uid : uids) {
            ScriptedImap.Stored mail = selected.mails.get(uid);
            copies.add(isGmail() ? labelAsGmail(mail, to) : isProton() ? fileAsProton(mail, to) : server.put(to, mail));
            // Proton Bridge answers OK to a MOVE from a folder to a label, and leaves the mail in its folder.
            boolean stays = from.equals(ALL_MAIL) || (isProton() && !from.startsWith("Labels/"));
            if (move && selected.mails.containsKey(uid) && !stays) {
                server.expunge(from, uid);
            }
        }
        String code = server.capabilities.contains("UIDPLUS") && !uids.isEmpty()
                ? "[COPYUID %d %s %s] "
                        .formatted(
                                server.boxes.get(to).uidValidity,
                                Joiner.on(',').join(uids),
                                Joiner.on(',').join(copies))
                : "";
        if (move) {
            untagged.accept("* OK " + code + "moved");
        }
        return "OK " + (move ? "" : code) + "done";
    }

    /** A mail has each label once. One in the trash has no other, and any other is in All Mail. */
    private long labelAsGmail(ScriptedImap.Stored mail, String label) {
        for (String other : labelsThatGo(label.equals(TRASH))) {
            uidOf(mail, other).ifPresent(uid -> server.expunge(other, uid));
        }
        if (!label.equals(TRASH) && uidOf(mail, ALL_MAIL).isEmpty()) {
            server.put(ALL_MAIL, mail);
        }
        return uidOf(mail, label).orElseGet(() -> server.put(label, mail));
    }

    /** A mail lies in one folder, has any number of labels, and is in All Mail even while it is in the trash. */
    private long fileAsProton(ScriptedImap.Stored mail, String to) {
        for (String other : to.startsWith("Labels/") ? Set.<String>of() : server.boxes.keySet()) {
            if (!other.equals(to) && !other.equals("All Mail") && !other.startsWith("Labels/")) {
                uidOf(mail, other).ifPresent(uid -> server.expunge(other, uid));
            }
        }
        return uidOf(mail, to).orElseGet(() -> server.put(to, mail));
    }

    private boolean isProton() {
        return server.greeting.contains("Proton");
    }

    private List<String> labelsThatGo(boolean trash) {
        return server.boxes.keySet().stream()
                .filter(name -> name.equals(TRASH) != trash)
                .toList();
    }

    private Optional<Long> uidOf(ScriptedImap.Stored mail, String label) {
        return Maps.filterValues(server.boxes.get(label).mails, other -> other.gmailId == mail.gmailId)
                .keySet()
                .stream()
                .findAny();
    }

    private boolean isGmail() {
        return server.capabilities.contains("X-GM-EXT-1");
    }

    private List<Long> named(String set) {
        return List.copyOf(ScriptedSession.within(selected.mails, set).keySet());
    }

    private List<Long> marked(boolean asDeleted) {
        return List.copyOf(Maps.filterValues(selected.mails, mail -> mail.flags.contains(DELETED) == asDeleted)
                .keySet());
    }

    private String append(String folder, List<String> flags, byte[] mail) throws IOException {
        if (server.appendAnswer != null) {
            return server.appendAnswer;
        }
        long uid = server.deliver(mail, Instant.now(), folder);
        server.setFlags(folder, uid, flags.toArray(String[]::new));
        if (server.unansweredAppends.getAndDecrement() > 0) {
            throw new IOException("hanging up");
        }
        return server.capabilities.contains("UIDPLUS")
                ? "OK [APPENDUID " + server.boxes.get(folder).uidValidity + " " + uid + "] done"
                : "OK done";
    }
}
