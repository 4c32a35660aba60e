package org.mailfathom.platform.maintenance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.mailfathom.mail.SendingTestBase;
import org.mailfathom.mail.config.MailPaths;
import org.mailfathom.mail.drafts.Drafts;
import org.mailfathom.mail.mailbox.RawMail;
import org.mailfathom.mail.mailbox.RawMailStore;
import org.mailfathom.notes.MemberNoteChanges;
import org.mailfathom.platform.blobs.BlobStore;
import org.mailfathom.platform.config.ConfigurationException;
import org.mailfathom.platform.config.Settings;
import org.mailfathom.platform.config.SettingsFile;
import org.mailfathom.platform.database.Database;
import org.mailfathom.platform.database.HomeEncryption;
import org.mailfathom.platform.documents.ExtractedText;
import org.mailfathom.platform.documents.FileTextExtractor;
import org.mailfathom.platform.documents.ReadableFile;
import org.mailfathom.platform.encryption.EncryptionKey;
import org.mailfathom.platform.lifecycle.TestServer;
import org.mailfathom.platform.search.SearchIndexes;
import org.mailfathom.testing.Archives;
import org.mailfathom.testing.Documents;
import org.mailfathom.testing.Mail;
import org.mailfathom.testing.Residue;

class EncryptedHomeTest extends SendingTestBase {
    private static final String WORD = "quokkazebrafinch";

    @TempDir
    Path keys;

    @BeforeEach
    void makeAKey() throws IOException {
        Files.writeString(keys.resolve("key"), EncryptionKey.generate());
        server.company("default", "mail", "notes");
    }

    @Test
    void noFileHoldsAWordOfWhatWasStoredBeforeOrSince() throws Exception {
        TestServer.assumeH2();
        TestServer.assumeLucene();
        start();
        storeEverything("before");
        server.stop();
        assertThat(residue()).contains("blobs", "database", "index");

        conversion().encrypt();
        assertThat(residue()).isEmpty();

        startAndRebuildTheIndexes();
        Set<String> whileSending = new ConcurrentSkipListSet<>();
        imap.script = (command, faithful) -> {
            if (command.contains("APPEND")) {
                whileSending.add("looked");
                whileSending.addAll(residueOfScratchFiles());
            }
            return faithful.call();
        };
        storeEverything("since");
        assertUnpackedFilesAreEncrypted();
        server.call(Drafts.class, drafts -> drafts.save(toBo("text: " + WORD)));
        TestServer.eventually(() -> assertThat(whileSending).containsExactly("looked"));
        assertThat(deliver(toBo("text: " + WORD)).text()).contains(WORD);
        server.bean(CompactionScheduler.class).schedule(Duration.ZERO);
        server.runJobs();
        assertEverythingIsThere("before", "since");
        server.stop();
        assertThat(residue()).isEmpty();

        conversion().decrypt();
        assertThat(residue()).contains("blobs", "database");
        server.moreSettings = "";
        startAndRebuildTheIndexes();
        assertEverythingIsThere("before", "since");
    }

    @Test
    @Tag("store")
    void aConversionThatWasCutShortKeepsTheServerOutAndCanEndEitherWay() throws Exception {
        start();
        storeEverything("before");
        server.stop();
        var cutShort = new EncryptionConversion(conversion().settings(), false, (done, total) -> {
            throw new IllegalStateException("cut short");
        });

        assertThatThrownBy(cutShort::encrypt).hasMessage("cut short");
        assertRefused("mfctl encryption enable has not finished");
        assertThatThrownBy(cutShort::decrypt).hasMessage("cut short");
        assertRefused("mfctl encryption disable has not finished");
        assertThat(conversion().encrypt()).isTrue();

        assertThat(residue()).isEmpty();
        assertThat(conversion().encrypt()).isFalse();
        imap.downloads.clear();
        startAndRebuildTheIndexes();
        assertEverythingIsThere("before");
        assertThat(imap.downloads).isEmpty();
        BlobStore stored = BlobStore.ofHome(server.home, server.bean(Database.class));
        for (long id : stored.ids()) {
            Files.write(keys.resolve("blob" + id), stored.source(id).read());
        }
        assertThat(Residue.of(WORD, keys)).isEmpty();
    }

    @Test
    void mailIsStillFoundByItsMeaning() throws Exception {
        server.search = "semantic: local";
        imap.deliver(Mail.about("Rex").saying("The vet has vaccinated the puppy."));
        start();
        TestServer.eventually(() -> assertThat(server.found("dog")).containsExactly("Rex"));
        server.stop();

        conversion().encrypt();

        startAndRebuildTheIndexes();
        TestServer.eventually(() -> assertThat(server.found("dog")).containsExactly("Rex"));
    }

    @Test
    void aReleasedHomeIsEncryptedWithTheFilesOfItsLargeMail() throws Exception {
        TestServer.assumeH2();
        TestServer.assumeLucene();
        try (var zip = new ZipInputStream(SendingTestBase.class.getResourceAsStream("home-of-schema-10.zip"))) {
            for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
                Path file = server.home.directory().resolve(entry.getName());
                Files.createDirectories(file.getParent());
                Files.copy(zip, file);
            }
        }
        assertThat(Residue.of("drawings", server.home.directory())).contains("database", "mail");

        conversion().encrypt();

        assertThat(Residue.of("drawings", server.home.directory())).isEmpty();
        imap.setDown(true);
        server.start(TestServer.account("work", imap, smtp.setting(), "folders: {hidden: [HR]}"));
        server.runJobs();
        TestServer.eventually(() -> assertThat(server.subjects("filename:plan")).containsExactly("Drawings"));
        assertAllMailIsWhole();
    }

    @Test
    @Tag("store")
    void theKeyAndTheDataMustFit() throws Exception {
        EncryptionConversion conversion = conversion();
        assertRefused("the data is not encrypted");
        conversion.encrypt();

        Files.writeString(keys.resolve("key"), EncryptionKey.generate());
        assertRefused("is not the one that the data is encrypted with");
        assertThatThrownBy(conversion::decrypt).hasMessageContaining("is not the one");
        Files.delete(keys.resolve("key"));
        assertRefused("there is no file");
        server.moreSettings = "";
        server.configure();
        assertRefused("storage.encryptionKey is not set");
    }

    /** The recognizer is called while the picture, which is too large for memory, lies unpacked in the home. */
    private void assertUnpackedFilesAreEncrypted() throws IOException {
        byte[] zip = Archives.zip(Map.of("a.jpg", WORD.repeat(200_000).getBytes(UTF_8)));
        var file = new ReadableFile("a.zip", "application/zip", zip.length, out -> out.write(zip));
        Path unpacked = server.home.run().resolve("inner-files");
        ExtractedText read = server.bean(FileTextExtractor.class).read(file, (content, name, unread) -> {
            assertThat(unpacked).isNotEmptyDirectory();
            assertThat(Residue.of(WORD, unpacked)).isEmpty();
            assertThat(server.home.run().resolve("unpacker/members")).doesNotExist();
            return ExtractedText.of("looked");
        });
        assertThat(read.text()).contains("looked");
    }

    private void startAndRebuildTheIndexes() throws IOException {
        server.start(TestServer.account("work", imap, smtp.setting()));
        TestServer.eventually(() -> {
            server.runJobs();
            assertThat(server.bean(SearchIndexes.class).isRebuilding()).isFalse();
        });
        server.awaitMirror();
    }

    private EncryptionConversion conversion() throws IOException {
        server.moreSettings =
                "storage: {tokenKey: 'file:third-key', encryptionKey: 'file:" + keys.resolve("key") + "'}";
        server.configure();
        return new EncryptionConversion(SettingsFile.read(server.home), false, (done, total) -> {});
    }

    private void assertRefused(String cause) {
        assertThatThrownBy(() -> HomeEncryption.of(SettingsFile.read(server.home)))
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContaining(cause);
    }

    /** A small mail, one that comes in pieces and becomes a large blob, a document and a note. */
    private void storeEverything(String time) throws IOException {
        byte[] noise = new byte[4_500_000];
        new Random(1).nextBytes(noise);
        imap.deliver(Mail.about("small " + time).saying("The " + WORD + " is ill"));
        imap.deliver(Mail.about("large " + time)
                .saying(WORD)
                .with(
                        "a.zip",
                        "application/zip",
                        Archives.zip(Map.of("a.bin", noise, WORD + ".txt", WORD.getBytes(UTF_8)))));
        imap.deliver(Mail.about("document " + time).with("a.docx", "application/octet-stream", Documents.word(WORD)));
        server.asMember(Settings.DEFAULT_OWNER, MemberNoteChanges.class, changes -> changes.create("", WORD, time));
        server.awaitMirror();
        server.awaitFiles();
    }

    private void assertEverythingIsThere(String... times) {
        for (String time : times) {
            TestServer.eventually(() -> assertThat(server.subjects(WORD + " " + time))
                    .containsExactlyInAnyOrder("small " + time, "large " + time, "document " + time));
        }
        assertAllMailIsWhole();
        assertThat(server.bean(Database.class)
                        .<List<Long>>call(transaction -> transaction.numbers("select 1 from note")))
                .hasSameSizeAs(times);
    }

    private void assertAllMailIsWhole() {
        Database database = server.bean(Database.class);
        assertThat(server.bean(RawMailStore.class)
                        .load(database.call(transaction -> transaction.numbers("select id from email"))))
                .map(RawMail::examine)
                .containsOnly(RawMail.Condition.WHOLE);
    }

    private Set<String> residue() throws IOException {
        return Residue.of(WORD, server.home.directory());
    }

    private Set<String> residueOfScratchFiles() {
        try {
            return Residue.of(WORD, new MailPaths(server.home).largeMail());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
