package org.mailfathom.batch;

import jakarta.annotation.PostConstruct;
import jakarta.annotation.PreDestroy;
import jakarta.annotation.Resource;
import jakarta.batch.operations.JobOperator;
import jakarta.batch.runtime.BatchRuntime;
import jakarta.batch.runtime.BatchStatus;
import jakarta.ejb.Singleton;
import jakarta.ejb.Startup;
import jakarta.ejb.TransactionManagement;
import jakarta.ejb.TransactionManagementType;
import jakarta.enterprise.concurrent.ManagedScheduledExecutorService;
import jakarta.inject.Inject;
import java.util.EnumSet;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;
import org.mailfathom.access.Caller;
import org.mailfathom.search.IndexRebuild;

/** Starts the reindex job whenever the index lacks mail and no job is running. Jakarta Batch restarts nothing itself. */
@Singleton
@Startup
@TransactionManagement(TransactionManagementType.BEAN)
public class ReindexWatch {
    private static final Logger LOG = Logger.getLogger(ReindexWatch.class.getName());
    private static final Set<BatchStatus> UNDER_WAY = EnumSet.of(BatchStatus.STARTING, BatchStatus.STARTED);

    @Inject
    IndexRebuild rebuild;

    @Resource
    ManagedScheduledExecutorService timer;

    private volatile @Nullable Future<?> watch;
    private volatile @Nullable Long execution;

    @PostConstruct
    void start() {
        // The index may not be open yet: Payara cannot order the start of two modules.
        watch = timer.scheduleWithFixedDelay(
                () -> Caller.Unprivileged.PROCESS.run(this::check), 1, 5, TimeUnit.SECONDS);
    }

    @PreDestroy
    void stop() {
        if (watch instanceof Future<?> running) {
            running.cancel(false);
        }
    }

    private void check() {
        try {
            if (rebuild.position().isPresent()) {
                JobOperator jobs = BatchRuntime.getJobOperator();
                if (!(execution instanceof Long id
                        && UNDER_WAY.contains(jobs.getJobExecution(id).getBatchStatus()))) {
                    LOG.info("The index is being rebuilt from the database");
                    execution = jobs.start("reindex", new Properties());
                }
            }
        } catch (RuntimeException e) {
            LOG.log(Level.SEVERE, "The reindex job could not be started, and is tried again", e);
        }
    }
}
