package org.mailfathom.upkeep;

import jakarta.inject.Inject;
import java.io.IOException;
import java.util.List;
import org.mailfathom.database.Database;
import org.mailfathom.embedding.Vectors;
import org.mailfathom.jobs.Job;
import org.mailfathom.jobs.Work;
import org.mailfathom.kernel.Component;
import org.mailfathom.mailbox.Rederiver;
import org.mailfathom.mailbox.StoredMail;
import org.mailfathom.search.Demand;
import org.mailfathom.search.Indexer;

/** Parses an account's stored bytes again, with no network. */
@Component
public final class Rederivation implements Work {
    private static final int CHUNK = 500;

    private final Database database;
    private final Rederiver rederiver;
    private final Indexer indexer;
    private final Demand demand;

    @Inject
    public Rederivation(Database database, Rederiver rederiver, Indexer indexer, Demand demand) {
        this.demand = demand;
        this.database = database;
        this.rederiver = rederiver;
        this.indexer = indexer;
    }

    @Override
    public List<Long> next(Job job) {
        return database.call(transaction -> StoredMail.nextOf(transaction, job, CHUNK));
    }

    @Override
    public Job.Tally take(Job job, List<Long> keys) throws IOException {
        demand.jobAtWork();
        Job.Tally tally = rederiver.rederive(job.accountId(), keys, Vectors::dropFreeOnes);
        indexer.wake();
        return tally;
    }

    @Override
    public void finish(Job job) throws IOException {
        indexer.tidy(job.accountId());
    }
}
