package org.mailfathom.mail.imap;

import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import com.google.common.io.ByteSink;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.LongPredicate;
import org.eclipse.angus.mail.imap.protocol.BODY;
import org.eclipse.angus.mail.imap.protocol.FLAGS;
import org.eclipse.angus.mail.imap.protocol.FetchResponse;
import org.eclipse.angus.mail.imap.protocol.IMAPResponse;
import org.eclipse.angus.mail.imap.protocol.UIDSet;

/**
 * Lists and downloads the mail of the folder that a connection has examined. What the server leaves out of a response
 * is absent from the result.
 */
public final class ReadOnlyFolder {
    /** A mail above this size is fetched in pieces of this size, so that it is never whole in memory. */
    public static final int PIECE_BYTES = 4 << 20;

    private static final int UIDS_PER_COMMAND = 1_000;
    private static final int MAX_SINGLE_RETRIES = 20;

    private final ImapClient client;
    private final String name;
    private final FolderState state;

    ReadOnlyFolder(ImapClient client, String name, FolderState state) {
        this.client = client;
        this.name = name;
        this.state = state;
    }

    String name() {
        return name;
    }

    /** As it was when it was opened. */
    public FolderState state() {
        return state;
    }

    /** Every UID with its flags. */
    public FolderUidListing list() throws ImapException {
        UidFlags listed = UidFlags.NONE;
        OptionalInt limit = messageLimit();
        String range = "1:*";
        while (state.countOf(listed) < state.messageCount()) {
            int before = listed.size();
            var more = new UidFlags.Builder();
            String command = "UID FETCH " + range + " (UID FLAGS)";
            client.streamUnlessRefused(command, List.of(), answer -> collectFlags(answer, more));
            listed = listed.with(more.build());
            // RFC 9738 §3.1: past its limit the server answers for the highest UIDs, and the client asks for the rest.
            if (limit.isEmpty() || listed.size() == before || listed.lowest() == 1) {
                break;
            }
            range = "1:" + (listed.lowest() - 1);
        }
        boolean allCounted = state.countOf(listed) >= state.messageCount();
        // Outside UIDONLY, Yahoo also counts only what it shows.
        boolean mayHideMore =
                limit.isPresent() && state.messageCount() >= limit.getAsInt() && !client.isEnabled("UIDONLY");
        if (allCounted && !mayHideMore) {
            return new FolderUidListing(listed, FolderUidListing.Extent.WHOLE, 0);
        }
        return limit.isPresent() && listed.size() >= limit.getAsInt()
                ? new FolderUidListing(listed, FolderUidListing.Extent.LIMITED, listed.lowest())
                : new FolderUidListing(listed, FolderUidListing.Extent.PARTIAL, Long.MAX_VALUE);
    }

    /** What has changed since that modification sequence. Empty if the server cannot say, and all must be listed. */
    public Optional<FolderChanges> changesSince(long modSeq) throws ImapException {
        if (messageLimit().isPresent() || state.messageCount() == 0) {
            return Optional.empty();
        }
        var changed = new UidFlags.Builder();
        RangeSet<Long> vanished = TreeRangeSet.create();
        String modifiers = "(CHANGEDSINCE " + modSeq + (client.isEnabled("QRESYNC") ? " VANISHED)" : ")");
        Consumer<IMAPResponse> changes = answer -> {
            if (answer.keyEquals("VANISHED")) {
                for (UIDSet gone : UIDSet.parseUIDSets(
                        answer.getRest().replaceFirst("(?i)\\(EARLIER\\)", "").strip())) {
                    vanished.add(Range.closedOpen(Math.min(gone.start, gone.end), Math.max(gone.start, gone.end) + 1));
                }
            }
            collectFlags(answer, changed);
        };
        return client.streamUnlessRefused("UID FETCH 1:* (UID FLAGS) " + modifiers, List.of(), changes)
                ? Optional.of(new FolderChanges(changed.build(), vanished))
                : Optional.empty();
    }

    private static void collectFlags(IMAPResponse answer, UidFlags.Builder listed) {
        if (answer instanceof FetchResponse fetch && fetch.getItem(FLAGS.class) instanceof FLAGS flags) {
            FetchedMessage.uidOf(fetch).ifPresent(uid -> listed.put(uid, MailFlags.of(flags)));
        }
    }

    /** Describes the mail that has one of that many highest UIDs. It needs no listing, and is empty if the server refuses. */
    public List<RemoteMailMetadata> describeNewest(int uids) throws ImapException {
        Map<Long, FetchedMessage> mails = new LinkedHashMap<>();
        long lowest = Math.max(1, state.uidNext() - uids);
        try {
            fetch(
                    lowest + ":" + (state.uidNext() - 1),
                    describingItems() + " INTERNALDATE",
                    uid -> uid >= lowest && uid < state.uidNext(),
                    mails);
        } catch (ImapException failure) {
            failure.rethrowUnlessRefusal();
        }
        return mails.values().stream()
                .flatMap(mail -> mail.described().stream())
                .toList();
    }

    private String describingItems() {
        return "FLAGS RFC822.SIZE" + (client.hasCapability("X-GM-EXT-1") ? " " + ImapClient.GMAIL_ID : "");
    }

    /** Leaves out those that the server will not describe. */
    public List<RemoteMailMetadata> describe(Collection<Long> uids) throws ImapException {
        String items = describingItems();
        Map<Long, RemoteMailMetadata> described = new LinkedHashMap<>();
        describe(uids, items + " INTERNALDATE", described);
        // One bad mail can end a command for those after it, and a date that cannot be parsed spoils its whole answer.
        for (long uid : uids.stream()
                .filter(uid -> !described.containsKey(uid))
                .limit(MAX_SINGLE_RETRIES)
                .toList()) {
            describe(List.of(uid), items + " INTERNALDATE", described);
            if (!described.containsKey(uid)) {
                describe(List.of(uid), items, described);
            }
        }
        return List.copyOf(described.values());
    }

    private void describe(Collection<Long> uids, String items, Map<Long, RemoteMailMetadata> described)
            throws ImapException {
        fetch(uids, items).forEach(mail -> mail.described().ifPresent(found -> described.put(found.uid(), found)));
    }

    /** For each UID, a fingerprint that the mail's copies in other folders share. It fetches one header only. */
    public Map<Long, Long> fingerprints(Collection<Long> uids) throws ImapException {
        Map<Long, Long> fingerprints = new HashMap<>();
        for (FetchedMessage mail : fetch(uids, "RFC822.SIZE BODY.PEEK[HEADER.FIELDS (MESSAGE-ID)]")) {
            mail.fingerprint().ifPresent(fingerprint -> fingerprints.put(mail.uid(), fingerprint));
        }
        return fingerprints;
    }

    /**
     * Passes on the bytes of each mail as it arrives, even if the command then fails. It fetches BODY.PEEK[], since
     * iCloud sends nothing for RFC822.
     */
    public void fetchWhole(Collection<Long> uids, BiConsumer<Long, byte[]> receiver) throws ImapException {
        Set<Long> awaited = new HashSet<>(uids);
        for (String set : setsOf(uids)) {
            client.streamUnlessRefused("UID FETCH " + set + " (UID BODY.PEEK[])", List.of(), answer -> {
                if (answer instanceof FetchResponse fetch) {
                    OptionalLong uid = FetchedMessage.uidOf(fetch);
                    if (uid.isPresent()
                            && fetch.getItem(BODY.class) instanceof BODY body
                            && awaited.remove(uid.getAsLong())
                            && body.getByteArray() != null) {
                        receiver.accept(uid.getAsLong(), body.getByteArray().getNewBytes());
                    }
                }
            });
        }
    }

    public Optional<byte[]> fetchHeaders(long uid) throws ImapException {
        return fetch(List.of(uid), "BODY.PEEK[HEADER]").stream().findAny().flatMap(FetchedMessage::body);
    }

    /**
     * Writes one large mail to a file, and returns whether all of it arrived.
     *
     * @param listedSize only a guide, since Exchange estimates it
     * @param maxBytes the download is abandoned beyond this size
     */
    public boolean fetchInPieces(long uid, long listedSize, long maxBytes, ByteSink file)
            throws ImapException, IOException {
        try (OutputStream out = file.openStream()) {
            return fetchInPieces(uid, listedSize, maxBytes, file, out);
        }
    }

    private boolean fetchInPieces(long uid, long listedSize, long maxBytes, ByteSink file, OutputStream out)
            throws ImapException, IOException {
        byte[] first = new byte[0];
        long offset = 0;
        while (offset <= maxBytes) {
            Optional<FetchedMessage> mail =
                    fetch(List.of(uid), "BODY.PEEK[]<" + offset + "." + PIECE_BYTES + ">").stream()
                            .findAny();
            Optional<BODY> item = mail.flatMap(fetched -> fetched.item(BODY.class));
            if (item.isEmpty()) {
                return false;
            }
            byte[] piece = mail.flatMap(FetchedMessage::body).orElse(new byte[0]);
            // Exchange can answer each range with the whole mail.
            if (piece.length > PIECE_BYTES) {
                out.close();
                file.write(piece);
                return true;
            }
            if (piece.length == 0 || Arrays.equals(piece, first)) {
                // NIL before the end is the server's way to say that it could not read the mail.
                // An empty piece before the end is also what comes for a mail that has been expunged meanwhile.
                return offset > 0
                        && (offset >= listedSize
                                || (item.get().getByteArray() != null
                                        && !describe(List.of(uid)).isEmpty()));
            }
            out.write(piece);
            first = offset == 0 ? piece : first;
            offset += piece.length;
            if (piece.length < PIECE_BYTES && offset >= listedSize) {
                return true;
            }
        }
        return false;
    }

    private Collection<FetchedMessage> fetch(Collection<Long> uids, String items) throws ImapException {
        Map<Long, FetchedMessage> mails = new LinkedHashMap<>();

        Set<Long> asked = new HashSet<>(uids);
        for (String set : setsOf(asked)) {
            try {
                fetch(set, items, asked::contains, mails);
            } catch (ImapException e) {
                // Gmail says NO to a whole FETCH when one of its mails fails, after it has sent the others.
                e.rethrowUnlessRefusal();
            }
        }
        return mails.values();
    }

    /** Fetches one UID set. Unlike the other fetches, it throws the server's refusal. */
    void fetch(String set, String items, LongPredicate asked, Map<Long, FetchedMessage> mails) throws ImapException {
        client.stream("UID FETCH " + set + " (UID " + items + ")", answer -> {
            if (answer instanceof FetchResponse fetch) {
                OptionalLong uid = FetchedMessage.uidOf(fetch);
                if (uid.isPresent() && asked.test(uid.getAsLong())) {
                    mails.computeIfAbsent(uid.getAsLong(), key -> new FetchedMessage(key, new ArrayList<>(1)))
                            .answers()
                            .add(fetch);
                }
            }
        });
    }

    /** Splits UIDs into sets that this server accepts in one command. */
    List<String> setsOf(Collection<Long> uids) {
        return UidSets.of(uids, Math.min(UIDS_PER_COMMAND, messageLimit().orElse(UIDS_PER_COMMAND)));
    }

    private OptionalInt messageLimit() {
        return client.getCapabilities().keySet().stream()
                .filter(capability -> capability.matches("MESSAGELIMIT=[1-9]\\d{0,8}"))
                .mapToInt(capability -> Integer.parseInt(capability.substring(capability.indexOf('=') + 1)))
                .min();
    }
}
