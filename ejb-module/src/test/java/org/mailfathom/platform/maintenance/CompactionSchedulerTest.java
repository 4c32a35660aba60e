package org.mailfathom.platform.maintenance;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.Duration;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.mailfathom.platform.blobs.FileStore;
import org.mailfathom.platform.blobs.StoredFile;
import org.mailfathom.platform.config.Settings;
import org.mailfathom.platform.database.H2DatabaseFile;
import org.mailfathom.platform.lifecycle.MirrorTestBase;
import org.mailfathom.platform.lifecycle.TestServer;
import org.mailfathom.platform.search.SearchLoadMonitor;
import org.mailfathom.testing.Mail;

class CompactionSchedulerTest extends MirrorTestBase {

    @BeforeEach
    void start() throws IOException {
        TestServer.assumeH2();
        imap.deliver(Mail.about("kept"));
        server.poll = Duration.ofHours(1);
        server.start(TestServer.account("work", imap));
        TestServer.eventually(() -> assertThat(server.subjects("")).containsExactly("kept"));
        skipTo(12);
    }

    @Test
    void aLullGivesTheRoomBackButNoMoreThanOnceAnHour() throws IOException {
        waste(60);

        call();
        assertThat(megabytesAfter(Duration.ofSeconds(30))).isGreaterThan(55);
        assertThat(megabytesAfter(Duration.ofSeconds(31))).isLessThan(5);
        assertThat(server.subjects("")).containsExactly("kept");

        waste(60);
        assertThat(megabytesAfter(Duration.ofMinutes(30))).isGreaterThan(55);
        assertThat(megabytesAfter(Duration.ofMinutes(31))).isLessThan(5);
    }

    @Test
    void aJobAtWorkIsNoLull() throws IOException {
        waste(60);

        server.bean(SearchLoadMonitor.class).recordBulkWork();

        assertThat(megabytesAfter(Duration.ofMinutes(5))).isGreaterThan(55);
    }

    @Test
    void aLittleIsNotWorthThePause() throws IOException {
        waste(10);

        assertThat(megabytesAfter(Duration.ofMinutes(5))).isGreaterThan(5);
    }

    @Test
    void aServerThatIsNeverLeftAloneTakesTheNight() throws IOException {
        waste(220);

        skipTo(3);
        call();
        assertThat(megabytesAfter(Duration.ZERO)).isGreaterThan(200);
        skipTo(4);
        call();
        assertThat(megabytesAfter(Duration.ZERO)).isLessThan(5);
    }

    private void skipTo(int hour) {
        ZonedDateTime now = server.clock
                .instant()
                .atZone(server.bean(Settings.class).server().timeZone());
        ZonedDateTime today = now.withHour(hour).withMinute(1);
        server.clock.advance(Duration.between(now, today.isAfter(now) ? today : today.plusDays(1)));
    }

    private void call() {
        server.bean(SearchLoadMonitor.class).recordRequest();
        server.runJobs();
    }

    private void waste(int megabytes) throws IOException {
        FileStore files = server.bean(FileStore.class);
        // All are stored before any is deleted, or H2 might use the room again.
        List<StoredFile> stored = new ArrayList<>();
        while (H2DatabaseFile.of(server.home).sizeBytes() / 1_000_000 < megabytes) {
            stored.add(files.store(out -> out.write(new byte[4_000_000])));
        }
        stored.forEach(file -> files.deleteUnlessHeld(file.id()));
    }

    private long megabytesAfter(Duration time) {
        server.clock.advance(time);
        server.runJobs();
        return H2DatabaseFile.of(server.home).sizeBytes() / 1_000_000;
    }
}
