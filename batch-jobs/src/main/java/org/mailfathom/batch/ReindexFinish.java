package org.mailfathom.batch;

import jakarta.batch.api.AbstractBatchlet;
import jakarta.batch.runtime.BatchStatus;
import jakarta.enterprise.context.Dependent;
import jakarta.enterprise.context.control.ActivateRequestContext;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import java.io.IOException;
import org.mailfathom.access.Caller;
import org.mailfathom.access.CallerBinding;
import org.mailfathom.search.IndexRebuild;

/** Declares the index whole, from which moment answers can be complete again. */
@Named
@Dependent
@ActivateRequestContext
public class ReindexFinish extends AbstractBatchlet {
    @Inject
    IndexRebuild rebuild;

    @Override
    public String process() throws IOException {
        CallerBinding process = Caller.Unprivileged.PROCESS.bind();
        try (process) {
            rebuild.finish();
        }
        return BatchStatus.COMPLETED.name();
    }
}
