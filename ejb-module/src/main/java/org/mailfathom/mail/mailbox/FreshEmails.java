package org.mailfathom.mail.mailbox;

import com.google.common.collect.Maps;
import com.google.common.collect.Multimaps;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.mailfathom.mail.mime.ParsedHeaders;
import org.mailfathom.mail.mime.ParsedMail;
import org.mailfathom.platform.core.Component;
import org.mailfathom.platform.database.Transaction;

/**
 * Holds mail that has just been parsed and stored until the indexer takes it, which then need not read it back. It is
 * only a cache: an email that is missing here, or has changed since, is read from the database.
 */
@Component
public final class FreshEmails {
    /** An email as it was stored, at the revision that this gave it. */
    public record Entry(
            long key,
            long revision,
            String accountId,
            long threadKey,
            long sizeBytes,
            Instant receivedAt,
            ParsedMail mail) {
        /** About how many characters it holds. */
        long weight() {
            ParsedHeaders headers = mail.envelope();
            int items = headers.to().size()
                    + headers.cc().size()
                    + headers.bcc().size()
                    + headers.replyTo().size()
                    + headers.references().size()
                    + mail.attachments().size();
            return 1_000L + mail.body().text().length() + 150L * items;
        }
    }

    /** From this weight on, which is about what arrives during one flush, ingest waits for the indexer. At twice as much, the oldest entries are dropped. */
    private static final long MAX_WEIGHT = 10_000_000;

    /** An indexer that has taken nothing for this long is stopped or busy elsewhere, and nobody waits for it. */
    private static final Duration PATIENCE = Duration.ofSeconds(1);

    private final Map<Long, Entry> byKey = new LinkedHashMap<>();
    private long weight;
    private long takenAt = System.nanoTime() - PATIENCE.toNanos();

    /** Waits briefly while the indexer is far behind, since reading mail back would slow it further. Call it with no transaction. */
    public synchronized void awaitRoom() {
        long deadline = takenAt + PATIENCE.toNanos();
        try {
            while (weight > MAX_WEIGHT && deadline - System.nanoTime() > 0) {
                TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** Call it before the commit, or the indexer may come first. A key can come again once a failed write has put the database back, and then names the later email. */
    public synchronized void add(List<Entry> entries) {
        for (Entry entry : entries) {
            weight += entry.weight();
            if (byKey.put(entry.key(), entry) instanceof Entry rolledBack) {
                weight -= rolledBack.weight();
            }
        }
        for (Iterator<Entry> oldest = byKey.values().iterator(); weight > 2 * MAX_WEIGHT; ) {
            weight -= oldest.next().weight();
            oldest.remove();
        }
    }

    /** Removes the entries of these emails and gives them, by their keys. Earlier ones of their accounts go too, since no change will name them. */
    public synchronized Map<Long, Entry> take(List<Long> keys) {
        Map<Long, Entry> taken = new HashMap<>();
        Map<String, Long> reached = new HashMap<>();
        for (Long key : keys) {
            if (byKey.get(key) instanceof Entry entry) {
                taken.put(key, entry);
                reached.merge(entry.accountId(), entry.revision(), Math::max);
            }
        }
        for (Iterator<Entry> entries = byKey.values().iterator(); entries.hasNext(); ) {
            Entry entry = entries.next();
            if (entry.revision() <= reached.getOrDefault(entry.accountId(), 0L)) {
                entries.remove();
                weight -= entry.weight();
            }
        }
        takenAt = System.nanoTime();
        notifyAll();
        return taken;
    }

    /** The placements that tools may see of emails that have not changed since they were stored, by their keys. */
    public static Map<Long, List<Placement>> shownPlacements(Transaction transaction, Collection<Long> keys) {
        return Maps.transformValues(
                Multimaps.asMap(Placement.of(transaction, keys)), places -> Placement.shownAmong(places, false));
    }
}
