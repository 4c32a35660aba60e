package org.mailfathom.mail.imap;

import com.google.common.io.ByteSink;
import com.google.common.io.ByteSource;
import jakarta.mail.Flags;
import jakarta.mail.Folder;
import java.io.IOException;
import java.io.OutputStream;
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

/** Changes the mail of the folder that a connection has selected. Mail is addressed by UID only. */
public final class WritableFolder {
    public static final String SEEN = "\\Seen";
    public static final String FLAGGED = "\\Flagged";
    public static final String ANSWERED = "\\Answered";
    public static final String DELETED = "\\Deleted";
    public static final String DRAFT = "\\Draft";

    private static final DateTimeFormatter DAY =
            DateTimeFormatter.ofPattern("d-MMM-yyyy", Locale.US).withZone(ZoneOffset.UTC);

    private final ImapClient client;
    private final String name;
    private final MailboxInfo info;
    private final ReadOnlyFolder reading;

    WritableFolder(ImapClient client, String name, MailboxInfo info) {
        this.client = client;
        this.name = name;
        this.info = info;
        this.reading = new ReadOnlyFolder(client, name, new FolderState(info.uidvalidity, info.uidnext, 0, info.total));
    }

    public long uidValidity() {
        return Math.max(info.uidvalidity, 0);
    }

    /** RFC 9051 §7.1: a flag outside PERMANENTFLAGS is taken, and forgotten with the session. */
    public boolean isPermanent(String flag) {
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
    public long nextUid() throws ImapException {
        return info.uidnext > 0
                ? info.uidnext
                : info.total == 0
                        ? 1
                        : fetchStates(List.of("*"), "", uid -> true).keySet().stream()
                                        .max(Comparator.naturalOrder())
                                        .orElse(0L)
                                + 1;
    }

    /** The states of the mails that exist. A refusal is thrown, so a mail that is absent from the result is gone. */
    public Map<Long, RemoteMailState> fetchStates(Collection<Long> uids) throws ImapException {
        return fetchStates(reading.setsOf(uids), "", Set.copyOf(uids)::contains);
    }

    public Map<Long, RemoteMailState> fetchStatesWithFingerprints(Collection<Long> uids) throws ImapException {
        return fetchStates(reading.setsOf(uids), RemoteMailState.FINGERPRINT_ITEMS, Set.copyOf(uids)::contains);
    }

    /** The states and fingerprints of all mails from a UID on. */
    public Map<Long, RemoteMailState> fetchStatesFrom(long firstUid) throws ImapException {
        // RFC 9051 §6.4.9: a range up to * holds the last mail, even where that lies below it.
        return fetchStates(
                info.total == 0 ? List.of() : List.of(firstUid + ":*"),
                RemoteMailState.FINGERPRINT_ITEMS,
                uid -> uid >= firstUid);
    }

    public List<RemoteMailMetadata> describe(Collection<Long> uids) throws ImapException {
        return reading.describe(uids);
    }

    /** Sets or clears these flags, which must be IMAP atoms. All other flags stay. */
    public void store(Collection<Long> uids, Collection<String> flags, boolean set) throws ImapException {
        for (String some : flags.isEmpty() ? List.<String>of() : reading.setsOf(uids)) {
            client.stream(
                    "UID STORE " + some + (set ? " +" : " -") + "FLAGS.SILENT (" + String.join(" ", flags) + ")",
                    answer -> {});
        }
    }

    /** Whether the mail exists and is not marked as deleted. */
    public boolean holds(long uid) throws ImapException {
        return fetchStates(List.of(uid)).get(uid) instanceof RemoteMailState mail && !mail.deleted();
    }

    public boolean canMove() {
        return client.hasCapability("MOVE");
    }

    /** By MOVE (RFC 6851), or else by COPY. Only a lost connection is thrown. */
    public ImapCopyResult copyOrMove(Collection<Long> uids, String destination, boolean move) throws ImapException {
        List<String> said = new ArrayList<>();
        ImapException refusal = null;
        try {
            for (String set : reading.setsOf(uids)) {
                said.add(client.stream((move ? "UID MOVE " : "UID COPY ") + set, List.of(destination), answer -> {
                    if (answer.isOK()) {
                        said.add(answer.getRest());
                    }
                }));
            }
        } catch (ImapException failure) {
            failure.rethrowUnlessRefusal();
            refusal = failure;
        }
        ImapCopyResult result = ImapCopyResult.NONE;
        for (String text : client.hasCapability("UIDPLUS") ? said : List.<String>of()) {
            result = result.withResponseCode(text, uids.size());
        }
        return new ImapCopyResult(result.newUids(), result.uidValidity(), refusal);
    }

    /** Finds the mails with a Message-ID that we generated. {@code since} spares the server a search of older mail. */
    public List<Long> find(String messageId, @Nullable Instant since) throws ImapException {
        // A day earlier, because the server compares days in a zone of its own.
        String days = since == null ? "" : "SINCE " + DAY.format(since.minus(Duration.ofDays(1))) + " ";
        return search("UNDELETED " + days + "HEADER Message-ID \"<" + messageId + ">\"");
    }

    /** Writes a mail's bytes to a file, and says whether all of them came. */
    public boolean download(long uid, long maxBytes, ByteSink file) throws ImapException, IOException {
        return reading.fetchInPieces(uid, 0, maxBytes, file);
    }

    /** Appends a mail. Returns its UID from APPENDUID (RFC 4315), or else from a search for its Message-ID. */
    public OptionalLong append(ByteSource mail, List<String> flags, String messageId)
            throws ImapException, IOException {
        int size = Math.toIntExact(mail.size());
        var literal = new Literal() {
            @Override
            public int size() {
                return size;
            }

            @Override
            public void writeTo(OutputStream out) throws IOException {
                mail.copyTo(out);
            }
        };
        Optional<AppendUID> given =
                client.call(() -> Optional.ofNullable(client.appenduid(name, flagsOf(flags), null, literal)));
        if (given.isPresent() && given.get().uidvalidity == info.uidvalidity) {
            return OptionalLong.of(given.get().uid);
        }
        // Some servers show a session its own new mail only after a further command.
        client.stream("NOOP", answer -> {});
        return find(messageId, null).stream().mapToLong(Long::longValue).max();
    }

    /** Without UIDPLUS, EXPUNGE would take what others have marked too. */
    public boolean canExpungeOnly(Collection<Long> uids) throws ImapException {
        return client.hasCapability("UIDPLUS") || Set.copyOf(uids).containsAll(search("DELETED"));
    }

    /** Marks mails as deleted, and expunges them if that takes no others. Returns those that are still there. */
    public Set<Long> remove(Collection<Long> uids) throws ImapException {
        store(uids, List.of(DELETED), true);
        if (client.hasCapability("UIDPLUS")) {
            for (String set : reading.setsOf(uids)) {
                client.stream("UID EXPUNGE " + set, answer -> {});
            }
        } else if (!uids.isEmpty() && canExpungeOnly(uids)) {
            client.stream("EXPUNGE", answer -> {});
        }
        return fetchStates(uids).keySet();
    }

    private Map<Long, RemoteMailState> fetchStates(List<String> sets, String moreItems, LongPredicate asked)
            throws ImapException {
        Map<Long, FetchedMessage> mails = new HashMap<>();
        for (String set : sets) {
            reading.fetch(set, "FLAGS" + moreItems, asked, mails);
        }
        Map<Long, RemoteMailState> found = new TreeMap<>();
        mails.forEach(
                (uid, mail) -> RemoteMailState.of(mail).ifPresent(remoteMailState -> found.put(uid, remoteMailState)));
        return found;
    }

    private List<Long> search(String criteria) throws ImapException {
        List<Long> uids = new ArrayList<>();
        client.stream("UID SEARCH " + criteria, answer -> {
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
