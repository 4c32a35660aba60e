package org.mailfathom.platform.documents;

import com.google.common.io.ByteStreams;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/** Has an {@link ArchiveProcess} unpack one archive at a time, and takes the members over from it. */
final class ArchiveUnpacker {
    private static final Duration TIMEOUT = Duration.ofSeconds(20);

    private final DocumentProcess process;
    private final Lock lock = new ReentrantLock(true);

    ArchiveUnpacker(DocumentProcess process) {
        this.process = process;
    }

    /** Until the members have been taken over, they lie in the child's directory, which ends with it. */
    void endIfIdle() {
        if (lock.tryLock()) {
            try {
                process.endIfIdle();
            } finally {
                lock.unlock();
            }
        }
    }

    /** Returns how far it got, or nothing if the file is no archive. */
    Optional<ExtractionStatus> unpack(ReadableFile file, InnerFileCollector collector, TimeBudget time)
            throws IOException {
        UnpackBudget budget = collector.budget();
        if (budget.files() <= 0 || budget.bytes() <= 0) {
            return Optional.of(ExtractionStatus.UNPACK_LIMIT);
        }
        lock.lock();
        try {
            var request = new ArchiveProcess.Request(file.fileName(), budget.files(), budget.bytes());
            var outcome = process.ask(file.content(), request, ArchiveProcess.Answer.class, TIMEOUT);
            time.spend(outcome.taken());
            if (outcome.answer().isEmpty()) {
                process.deleteFiles();
                return Optional.of(ExtractionStatus.TOO_COMPLEX);
            }
            ArchiveProcess.Answer answer = outcome.answer().get();
            budget.spend(answer.entries().size(), budget.bytes() - answer.bytesLeft());
            try (var in = new BufferedInputStream(
                    Files.newInputStream(Path.of(answer.path()), StandardOpenOption.DELETE_ON_CLOSE))) {
                for (ArchiveProcess.Entry entry : answer.entries()) {
                    collector.add(
                            entry.name(),
                            entry.sizeBytes(),
                            entry.status(),
                            ByteStreams.limit(in, entry.sizeBytes())::transferTo);
                }
            }
            return Optional.ofNullable(answer.status());
        } finally {
            lock.unlock();
        }
    }
}
