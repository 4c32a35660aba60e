package org.mailfathom.batch;

import jakarta.batch.api.chunk.AbstractItemWriter;
import jakarta.enterprise.context.Dependent;
import jakarta.enterprise.context.control.ActivateRequestContext;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import java.io.IOException;
import java.util.List;
import org.mailfathom.access.Caller;
import org.mailfathom.access.CallerBinding;
import org.mailfathom.search.IndexRebuild;

/** Puts a chunk of emails into the index. */
@Named
@Dependent
@ActivateRequestContext
public class ReindexWriter extends AbstractItemWriter {
    @Inject
    IndexRebuild rebuild;

    @Override
    public void writeItems(List<Object> keys) throws IOException {
        CallerBinding process = Caller.Unprivileged.PROCESS.bind();
        try (process) {
            rebuild.takeIn(keys.stream().map(Long.class::cast).toList());
        }
    }
}
