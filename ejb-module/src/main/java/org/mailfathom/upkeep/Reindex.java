package org.mailfathom.upkeep;

import jakarta.inject.Inject;
import java.io.IOException;
import java.util.List;
import org.mailfathom.database.Database;
import org.mailfathom.jobs.Job;
import org.mailfathom.jobs.Work;
import org.mailfathom.kernel.Component;
import org.mailfathom.mailbox.StoredMail;
import org.mailfathom.search.Indexer;

/** Writes each of an account's emails into the index anew. It does so in place, so no search misses one meanwhile. */
@Component
public final class Reindex implements Work {
    private static final int CHUNK = 1_000;

    private final Database database;
    private final Indexer indexer;

    @Inject
    public Reindex(Database database, Indexer indexer) {
        this.database = database;
        this.indexer = indexer;
    }

    @Override
    public List<Long> next(Job job) {
        return database.call(transaction -> StoredMail.nextOf(transaction, job, CHUNK));
    }

    @Override
    public Job.Tally take(Job job, List<Long> keys) throws IOException {
        indexer.takeInForGood(keys);
        return Job.Tally.of(keys.size());
    }

    @Override
    public void finish(Job job) throws IOException {
        indexer.tidy(job.accountId());
    }
}
