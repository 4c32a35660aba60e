package org.mailfathom.platform.database;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.mailfathom.mail.SendingTestBase;
import org.mailfathom.mail.outbox.OutgoingEmailStatus;
import org.mailfathom.mail.outbox.SendStage;
import org.mailfathom.platform.core.Refusal;
import org.mailfathom.platform.lifecycle.TestServer;
import org.mailfathom.testing.Mail;

class FullDiskTest extends SendingTestBase {
    @Test
    void readsGoOnChangesAreRefusedByNameAndAllResumesWithRoom() throws IOException {
        TestServer.assumeH2();
        imap.deliver(Mail.about("first"));
        start();
        OutgoingEmailStatus acknowledged =
                send("trusted", toBo(""), server.clock.instant().plus(Duration.ofMinutes(5)));

        DiskSpace.of(server.home).keepFree(Long.MAX_VALUE);
        imap.deliver(Mail.about("second"));
        server.clock.advance(Duration.ofMinutes(6));

        assertThat(Refusal.causeOf(catchThrowableOfType(RuntimeException.class, () -> send("trusted", toBo("")))))
                .map(Refusal::code)
                .contains(Refusal.Code.DISK_FULL);
        assertThat(server.account().problem()).startsWith("disk_full");
        assertThat(server.subjects("")).containsExactly("first");
        assertThat(smtp.delivered).isEmpty();

        DiskSpace.of(server.home).keepFree(0);
        awaitStage("trusted", acknowledged, SendStage.SENT);
        server.awaitMirror();
        assertThat(server.subjects("in:inbox")).containsExactly("second", "first");
        assertThat(smtp.delivered).hasSize(1);
        assertThat(server.account().problem()).isNull();
    }

    @Test
    void aFileThatH2HasClosedIsOpenedAgainAndTheTransactionInItFails() throws Exception {
        SchemaMigrator.migrate(new HomeDataSource(server.home, null));
        try (var database = new DirectDatabase(server.home);
                var other = H2DatabaseFile.of(server.home).connect()) {
            database.run(transaction -> transaction.update("insert into member (name) values ('committed')"));

            assertThatThrownBy(() -> database.run(transaction -> {
                        transaction.update("insert into member (name) values ('interrupted')");
                        // What H2 does when a write fails.
                        other.store().maps.closeImmediately();
                    }))
                    .isInstanceOf(RuntimeException.class);

            database.run(transaction -> transaction.update("insert into member (name) values ('later')"));
            assertThat(database.<List<String>>call(
                            transaction -> transaction.list("select name from member", row -> row.getString(1))))
                    .containsExactlyInAnyOrder("committed", "later");
        }
    }

    @Test
    void aNewerReleasesDatabaseIsKnownWithNoByteOfItChanged() throws Exception {
        SchemaMigrator.migrate(new HomeDataSource(server.home, null));
        assertThat(SchemaMigrator.isNewer(server.home, null)).isFalse();
        try (var database = new DirectDatabase(server.home)) {
            assertThat(database.<Integer>call(transaction -> transaction.update(
                            "update \"flyway_schema_history\" set \"version\" = '" + (SchemaMigrator.VERSION + 1)
                                    + "' where \"version\" = '" + SchemaMigrator.VERSION + "'")))
                    .isOne();
        }
        byte[] before = Files.readAllBytes(H2DatabaseFile.of(server.home).path());

        assertThat(SchemaMigrator.isNewer(server.home, null)).isTrue();
        assertThat(H2DatabaseFile.of(server.home).path()).hasBinaryContent(before);
        assertThatThrownBy(() -> SchemaMigrator.migrate(new HomeDataSource(server.home, null)))
                .hasMessageContaining("not resolved locally");
    }
}
