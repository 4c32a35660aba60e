package org.mailfathom.imap;

import jakarta.mail.Flags;
import jakarta.mail.Folder;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.LongPredicate;
import org.eclipse.angus.mail.iap.Literal;
import org.eclipse.angus.mail.imap.AppendUID;
import org.eclipse.angus.mail.imap.protocol.MailboxInfo;
import org.jspecify.annotations.Nullable;

/** The folder that a connection has selected for changes. Mail is named by UID alone. */
public final class WritableFolder {
    public static final String SEEN = "\\Seen";
    public static final String FLAGGED = "\\Flagged";
    public static final String ANSWERED = "\\Answered";
    public static final String DELETED = "\\Deleted";
    public static final String DRAFT = "\\Draft";

    private static final DateTimeFormatter DAY =
            DateTimeFormatter.ofPattern("d-MMM-yyyy", Locale.US).withZone(ZoneOffset.UTC);

    private final Wire wire;
    private final String name;
    private final MailboxInfo info;
    private final OpenFolder reading;

    WritableFolder(Wire wire, String name, MailboxInfo info) {
        this.wire = wire;
        this.name = name;
        this.info = info;
        this.reading = new OpenFolder(wire, name, new FolderState(info.uidvalidity, info.uidnext, 0, info.total));
    }

    public long uidValidity() {
        return Math.max(info.uidvalidity, 0);
    }

    /** RFC 9051 §7.1: a flag outside PERMANENTFLAGS is taken, and forgotten with the session. */
    public boolean keeps(String flag) {
        Flags kept = info.permanentFlags;
        // Where the server says nothing, all are kept. Angus then puts the folder's FLAGS in their place.
        @SuppressWarnings("ReferenceEquality")
        boolean unsaid = kept == info.availableFlags;
        return info.mode != Folder.READ_ONLY
                && (unsaid
                        || kept.contains(flagsOf(List.of(flag)))
                        || (!flag.startsWith("\\") && kept.contains(Flags.Flag.USER)));
    }

    /** Every mail that comes from now on has this UID or a higher one. */
    public long nextUid() throws ImapFault {
        return info.uidnext > 0
                ? info.uidnext
                : info.total == 0
                        ? 1
                        : sight(List.of("*"), "", uid -> true).keySet().stream()
                                        .max(Comparator.naturalOrder())
                                        .orElse(0L)
                                + 1;
    }

    /** Those that are there. Unlike in a mirror's reading, one that is left out is gone: a refusal is thrown. */
    public Map<Long, Sighting> sight(Collection<Long> uids) throws ImapFault {
        return sight(reading.setsOf(uids), "", Set.copyOf(uids)::contains);
    }

    public Map<Long, Sighting> sightWithMarks(Collection<Long> uids) throws ImapFault {
        return sight(reading.setsOf(uids), Sighting.MARK_ITEMS, Set.copyOf(uids)::contains);
    }

    /** All from a UID on, with their marks. */
    public Map<Long, Sighting> sightFrom(long firstUid) throws ImapFault {
        // RFC 9051 §6.4.9: a range up to * holds the last mail, even where that lies below it.
        return sight(
                info.total == 0 ? List.of() : List.of(firstUid + ":*"), Sighting.MARK_ITEMS, uid -> uid >= firstUid);
    }

    public List<RemoteMail> describe(Collection<Long> uids) throws ImapFault {
        return reading.describe(uids);
    }

    /** The flags must be IMAP atoms. Others stay as they are, which a plain STORE FLAGS would not leave them. */
    public void store(Collection<Long> uids, Collection<String> flags, boolean set) throws ImapFault {
        for (String some : flags.isEmpty() ? List.<String>of() : reading.setsOf(uids)) {
            wire.stream(
                    "UID STORE " + some + (set ? " +" : " -") + "FLAGS.SILENT (" + String.join(" ", flags) + ")",
                    answer -> {});
        }
    }

    /** It is there, and no client has marked it as deleted. */
    public boolean holds(long uid) throws ImapFault {
        return sight(List.of(uid)).get(uid) instanceof Sighting mail && !mail.deleted();
    }

    public boolean canMove() {
        return wire.hasCapability("MOVE");
    }

    /** By MOVE (RFC 6851), or else by COPY. Only a lost connection is thrown. */
    public Transfer transfer(Collection<Long> uids, String destination, boolean move) throws ImapFault {
        List<String> said = new ArrayList<>();
        ImapFault refusal = null;
        try {
            for (String set : reading.setsOf(uids)) {
                said.add(wire.stream((move ? "UID MOVE " : "UID COPY ") + set, List.of(destination), answer -> {
                    if (answer.isOK()) {
                        said.add(answer.getRest());
                    }
                }));
            }
        } catch (ImapFault fault) {
            fault.rethrowUnlessRefusal();
            refusal = fault;
        }
        Transfer heard = Transfer.NONE;
        for (String text : wire.hasCapability("UIDPLUS") ? said : List.<String>of()) {
            heard = heard.hearing(text, uids.size());
        }
        return new Transfer(heard.newUids(), heard.uidValidity(), refusal);
    }

    /** The mails with a Message-ID of our own making. The time spares the server a look at older ones. */
    public List<Long> find(String messageId, @Nullable Instant since) throws ImapFault {
        // A day earlier, because the server compares days in a zone of its own.
        String days = since == null ? "" : "SINCE " + DAY.format(since.minus(Duration.ofDays(1))) + " ";
        return search("UNDELETED " + days + "HEADER Message-ID \"<" + messageId + ">\"");
    }

    /** Writes a mail's bytes to a file, and says whether all of them came. */
    public boolean download(long uid, long mostBytes, Path file) throws ImapFault, IOException {
        return reading.fetchInPieces(uid, 0, mostBytes, file);
    }

    /** Gives the new mail's UID: as the server says it (RFC 4315), or else as it is found by its Message-ID. */
    public OptionalLong append(Path mail, List<String> flags, String messageId) throws ImapFault, IOException {
        int size = Math.toIntExact(Files.size(mail));
        var literal = new Literal() {
            @Override
            public int size() {
                return size;
            }

            @Override
            public void writeTo(OutputStream out) throws IOException {
                Files.copy(mail, out);
            }
        };
        Optional<AppendUID> given =
                wire.call(() -> Optional.ofNullable(wire.appenduid(name, flagsOf(flags), null, literal)));
        if (given.isPresent() && given.get().uidvalidity == info.uidvalidity) {
            return OptionalLong.of(given.get().uid);
        }
        // Some servers show a session its own new mail only after a further command.
        wire.stream("NOOP", answer -> {});
        return find(messageId, null).stream().mapToLong(Long::longValue).max();
    }

    /** Without UIDPLUS, EXPUNGE would take what others have marked too. */
    public boolean canExpungeOnly(Collection<Long> uids) throws ImapFault {
        return wire.hasCapability("UIDPLUS") || Set.copyOf(uids).containsAll(search("DELETED"));
    }

    /** Gives those that are still there. They are only marked. */
    public Set<Long> remove(Collection<Long> uids) throws ImapFault {
        store(uids, List.of(DELETED), true);
        if (wire.hasCapability("UIDPLUS")) {
            for (String set : reading.setsOf(uids)) {
                wire.stream("UID EXPUNGE " + set, answer -> {});
            }
        } else if (!uids.isEmpty() && canExpungeOnly(uids)) {
            wire.stream("EXPUNGE", answer -> {});
        }
        return sight(uids).keySet();
    }

    private Map<Long, Sighting> sight(List<String> sets, String moreItems, LongPredicate asked) throws ImapFault {
        Map<Long, Fetched> mails = new HashMap<>();
        for (String set : sets) {
            reading.fetch(set, "FLAGS" + moreItems, asked, mails);
        }
        Map<Long, Sighting> found = new TreeMap<>();
        mails.forEach((uid, mail) -> Sighting.of(mail).ifPresent(sighting -> found.put(uid, sighting)));
        return found;
    }

    private List<Long> search(String criteria) throws ImapFault {
        List<Long> uids = new ArrayList<>();
        wire.stream("UID SEARCH " + criteria, answer -> {
            if (answer.keyEquals("SEARCH")) {
                for (long uid = answer.readLong(); uid > 0; uid = answer.readLong()) {
                    uids.add(uid);
                }
            }
        });
        return uids;
    }

    private static Flags flagsOf(List<String> names) {
        var flags = new Flags();
        for (String flag : names) {
            switch (flag) {
                case SEEN -> flags.add(Flags.Flag.SEEN);
                case FLAGGED -> flags.add(Flags.Flag.FLAGGED);
                case ANSWERED -> flags.add(Flags.Flag.ANSWERED);
                case DELETED -> flags.add(Flags.Flag.DELETED);
                case DRAFT -> flags.add(Flags.Flag.DRAFT);
                default -> flags.add(flag);
            }
        }
        return flags;
    }
}
