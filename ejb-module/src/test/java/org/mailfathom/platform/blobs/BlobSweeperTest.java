package org.mailfathom.platform.blobs;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.primitives.Longs;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.mailfathom.platform.lifecycle.MirrorTestBase;
import org.mailfathom.platform.maintenance.CompactionScheduler;
import org.mailfathom.testing.Mail;

@Tag("store")
class BlobSweeperTest extends MirrorTestBase {
    @Test
    void aSweepLeavesTheBlobsThatARowNamesOrABatchStillHolds() throws IOException {
        imap.deliver(Mail.about("kept"));
        server.mirror(imap);
        BlobStore blobs = server.bean(BlobStore.class);
        FileStore files = server.bean(FileStore.class);
        StoredFile kept = files.store(out -> out.write(new byte[2 << 20]));
        long[] named = blobs.ids();
        files.deleteUnlessHeld(files.store(out -> out.write(new byte[2 << 20])).id());
        files.deleteUnlessHeld(files.store(out -> out.write(1)).id());

        try (BlobBatch open = blobs.begin()) {
            long[] pending = {
                open.store(List.of(new byte[5])).getFirst(), open.store(out -> out.write(new byte[2 << 20]))
            };
            compact();
            assertThat(blobs.ids()).containsExactlyInAnyOrder(Longs.concat(named, pending));
        }
        compact();

        assertThat(blobs.ids()).containsExactly(named);
        assertThat(files.bytesOf(kept).read()).hasSize(2 << 20);
        assertThat(server.read(server.only("kept")).content().text()).isEqualTo("Nothing more to say.");
    }

    private void compact() {
        server.bean(CompactionScheduler.class).schedule(Duration.ZERO);
        server.runJobs();
    }
}
