package org.mailfathom.platform.blobs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.mailfathom.platform.config.S3Settings;
import org.mailfathom.platform.config.Settings;
import org.mailfathom.platform.config.SettingsFile;
import org.mailfathom.platform.database.Database;
import org.mailfathom.platform.database.DirectDatabase;
import org.mailfathom.platform.database.HomeDataSource;
import org.mailfathom.platform.lifecycle.TestServer;
import org.mailfathom.platform.s3.S3Bucket;
import org.mailfathom.testing.S3Server;

/** The contract of the blob store on a real S3 server, with what only a bucket needs. All homes of one test share a bucket. */
@Tag("slow")
class S3BlobStoreTest extends BlobStoreTest {
    private S3Server s3;
    private String bucket;

    boolean onPostgres() {
        return false;
    }

    @Override
    TestServer newServer() throws IOException {
        s3 = S3Server.shared();
        bucket = bucket == null ? s3.newBucket() : bucket;
        var made = new TestServer(onPostgres(), false);
        made.moreSettings = "storage: {" + s3.settingFor(made.home.directory(), bucket) + "}";
        return made;
    }

    @Test
    void aSweepDeletesItsOwnObjectsAndUploadsAndNoneOfAnotherHome() throws IOException {
        try (TestServer other = newServer()) {
            other.start();
            long theirs = storeNamed(other, 70_000);
            List<String> before = s3.keysIn(bucket);
            storeNamed(server, 70_000);
            // As a killed process leaves it.
            blobs().backends.large().create(BlobIds.newLarge()).write(noise(LARGE));
            assertThat(s3.keysIn(bucket)).hasSize(before.size() + 1);
            assertThat(s3.uploadsIn(bucket)).hasSize(1);

            server.bean(Database.class).run(transaction -> transaction.update("delete from stored_file"));
            compact(server);

            assertThat(s3.keysIn(bucket)).isEqualTo(before);
            assertThat(s3.uploadsIn(bucket)).isEmpty();
            assertHolds(other.bean(BlobStore.class), Map.of(theirs, noise(70_000)));
        }
    }

    @Test
    void aHomeMovesOutOfItsBucketAndIntoItAndNeverStartsWithoutItsObjects() throws Exception {
        Map<Long, byte[]> stored = new TreeMap<>(Map.of(storeNamed(server, LARGE), noise(LARGE)));
        String withBucket = server.moreSettings;
        Settings settings = server.bean(Settings.class);
        assertStartFails("", "has large blobs in a bucket, but no storage.s3");
        assertStartFails(
                withBucket.replace("bucket:", "prefix: elsewhere, bucket:"),
                "There is no s3://" + bucket + "/elsewhere/");

        try (var database = new DirectDatabase(new HomeDataSource(settings));
                var mover = new S3BlobMover(
                        server.home, settings.database(), settings.storage().s3(), database)) {
            assertThat(mover.download((done, total) -> {})).isOne();
        }
        assertThat(s3.keysIn(bucket)).isEmpty();
        server.moreSettings = "";
        server.start();
        assertHolds(blobs(), stored);

        server.moreSettings = withBucket;
        server.start();
        stored.put(storeNamed(server, 70_000), noise(70_000));
        assertHolds(blobs(), stored);
        assertThat(s3.keysIn(bucket)).hasSize(2);
        server.stop();
        try (var database = new DirectDatabase(new HomeDataSource(settings));
                var mover = new S3BlobMover(
                        server.home, settings.database(), settings.storage().s3(), database)) {
            assertThat(mover.upload((done, total) -> {})).isOne();
            assertThat(mover.upload((done, total) -> {})).isZero();
        }
        server.start();
        assertHolds(blobs(), stored);
        assertThat(s3.keysIn(bucket)).hasSize(3);
    }

    @Test
    void aCopyOfTheDatabaseDoesNotStartUntilItClaimsTheDirectory() throws Exception {
        long id = storeNamed(server, 70_000);
        Settings settings = server.bean(Settings.class);
        server.bean(Database.class)
                .run(transaction -> transaction.update("update blob_directory set owner = 'the home /original'"));
        assertStartFails(server.moreSettings, "belongs to the home /original");

        try (var database = new DirectDatabase(new HomeDataSource(settings))) {
            assertThat(S3Directory.claim(database, server.home)).isTrue();
        }
        server.start();
        assertHolds(blobs(), Map.of(id, noise(70_000)));
    }

    @Test
    void aWrongBucketOrKeyIsNamed() throws IOException {
        S3Settings settings = server.bean(Settings.class).storage().s3();
        assertThat(S3Bucket.checkConnection(settings)).isEmpty();
        server.writeSecret("s3-secret", "another");
        assertThat(S3Bucket.checkConnection(settings).orElseThrow()).contains("storage.s3.secretKey");
        server.writeSecret("s3-access", "another");
        assertThat(S3Bucket.checkConnection(settings).orElseThrow()).contains("storage.s3.accessKey");

        assertStartFails("storage: {" + s3.settingFor(server.home.directory(), "absent") + "}", "has no bucket absent");
        assertThat(S3Bucket.checkConnection(SettingsFile.storageOf(server.home).s3())
                        .orElseThrow())
                .contains("has no bucket absent");
    }

    private void assertStartFails(String settings, String cause) throws IOException {
        server.moreSettings = settings;
        assertThatThrownBy(server::start).hasStackTraceContaining(cause);
        server.stop();
    }
}
