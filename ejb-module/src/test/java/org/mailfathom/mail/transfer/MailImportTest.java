package org.mailfathom.mail.transfer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.HashMultiset;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeSet;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.mailfathom.mail.config.MailSettings;
import org.mailfathom.mail.mailbox.EmailBatch;
import org.mailfathom.mail.organize.EmailOrganizer;
import org.mailfathom.mail.organize.FlagChange;
import org.mailfathom.mail.organize.TargetEmails;
import org.mailfathom.mail.outlook.Item;
import org.mailfathom.mail.outlook.PstWriter;
import org.mailfathom.platform.config.Settings;
import org.mailfathom.platform.database.Database;
import org.mailfathom.platform.lifecycle.MirrorTestBase;
import org.mailfathom.platform.lifecycle.TestServer;
import org.mailfathom.testing.Mail;

class MailImportTest extends MirrorTestBase {
    private static final String FROM = "From 1234@xxx Sat Mar 04 09:30:00 +0000 2017\n";

    @TempDir
    Path files;

    @BeforeEach
    void startWithALocalAccount() throws IOException {
        server.start("{id: old, local: true, folders: {hidden: [HR], exclude: [Noise]}}");
    }

    @Test
    void aTakeoutsLabelsBecomeFoldersAndFlagsAndALaterOneAddsNoDuplicate() throws IOException {
        Mail trip = Mail.about("trip").saying(">From here on\n>>From there");
        String rest = labelled("=?UTF-8?Q?Archived,Re=C3=A7us,Opened?=", Mail.about("receipt"))
                + labelled("Archived,Opened", Mail.about("archived"))
                + labelled("Trash,Travel", Mail.about("thrown away"))
                + labelled("Inbox,HR", Mail.about("salary").header("X-Mozilla-Status", "0009"))
                + labelled("Noise", Mail.about("noise"));
        write(
                "Takeout/Mail/All mail.mbox",
                labelled("Inbox,Unread,Starred,Important,Category Updates,\n \"Travel, 2017\"", trip) + rest);

        assertThat(importFrom("Takeout"))
                .matches(report -> report.read() == 6 && report.added() == 5 && report.excluded() == 1);
        assertThat(described())
                .containsExactlyInAnyOrder(
                        "trip [INBOX, Travel, 2017] starred [Category_Updates, Important]",
                        "receipt [Reçus] read []",
                        "archived [Archive] read []");
        assertThat(server.only("trip").receivedAt()).isEqualTo("2017-03-04T09:30:00Z");
        assertThat(server.read(server.only("trip")).content().text()).startsWith("From here on");
        assertThat(server.only("in:trash").folders()).containsExactly("Trash");

        write("later.mbox", labelled("Inbox,Opened,Work", trip).replace("\n", "\r\n") + rest);
        assertThat(importFrom("later.mbox")).matches(report -> report.added() == 0 && report.alreadyThere() == 5);
        assertThat(server.only("trip").folders()).contains("Work");
    }

    @Test
    void aTakeoutInAnotherLanguageMakesNoFolderOfASystemLabel() throws IOException {
        write(
                "french.mbox",
                labelled("=?utf-8?q?Bo=C3=AEte_de_r=C3=A9ception=2CNon_lus?=", Mail.about("new"))
                        + labelled("=?utf-8?b?QXJjaGl2w6lzLEVudm95w6ksT3V2ZXJ0?=", Mail.about("sent"))
                        + labelled("Corbeille,Ouvert", Mail.about("thrown away")));
        write(
                "english.mbox",
                labelled("Inbox,Opened,IMAP_$Forwarded", Mail.about("plain"))
                        + labelled("Archived,Opened,Corbeille,Favoris", Mail.about("own"))
                        + labelled("Ouvert", Mail.about("old")));

        importFrom("french.mbox");
        importFrom("english.mbox");

        assertThat(described())
                .containsExactlyInAnyOrder(
                        "new [INBOX] []",
                        "sent [Sent] read []",
                        "plain [INBOX] read [$Forwarded]",
                        "own [Corbeille, Favoris] read []",
                        "old [Ouvert] read []");
        assertThat(server.only("in:trash").subject()).isEqualTo("thrown away");
    }

    @Test
    void aTakeoutGoesIntoTheSystemFoldersThatAnEarlierImportNamedInItsLanguage() throws IOException {
        Mail sent = Mail.about("sent");
        Mail trashed = Mail.about("thrown away");
        write("earlier/Gesendet.mbox", FROM + "X-GM-THRID: 1234\n" + text(sent) + "\n");
        write("earlier/Papierkorb.mbox", FROM + "X-GM-THRID: 1234\n" + text(trashed) + "\n");
        write(
                "later.mbox",
                labelled("Gesendet,Wichtig", sent)
                        + labelled("Gesendet", Mail.about("later"))
                        + labelled("Papierkorb,Ungelesen", trashed));
        importFrom("earlier");

        assertThat(importFrom("later.mbox")).matches(report -> report.added() == 1 && report.alreadyThere() == 2);
        assertThat(server.account().folders())
                .map(folder -> folder.path() + " " + folder.total())
                .containsExactlyInAnyOrder("Gesendet 2", "Papierkorb 1");
    }

    @Test
    void aTranslatedSystemLabelThatTheConfigurationHidesStillHidesItsMail() throws IOException {
        server.start("{id: old, local: true, folders: {hidden: [Odebrane, Kategoria Osobiste]}}");
        write(
                "polish.mbox",
                labelled("Odebrane,Otwarte", Mail.about("inbox"))
                        + labelled("Zarchiwizowane,Kategoria Osobiste,Praca", Mail.about("personal"))
                        + labelled("Zarchiwizowane,Otwarte,Praca", Mail.about("work")));

        assertThat(importFrom("polish.mbox").warnings()).isEmpty();
        assertThat(server.subjects("in:anywhere")).containsExactly("work");
    }

    @Test
    void aPstGivesItsFoldersAndFlagsPastADamagedItemAndNothingTwice() throws IOException {
        Item both = Item.mail("salary");
        try (var pst = new PstWriter(files.resolve("old.pst"), PstWriter.Format.UNICODE)) {
            int inbox = pst.folder(PstWriter.TOP, "Postvak IN");
            int trash = pst.folder(PstWriter.TOP, "Weg ermee");
            pst.markAsTrash(trash);
            pst.add(inbox, Item.mail("new"));
            pst.addDamaged(inbox);
            pst.add(inbox, both);
            pst.add(pst.folder(PstWriter.TOP, "HR"), both);
            pst.add(
                    pst.folder(inbox, "Klanten"),
                    Item.mail("filed")
                            .number(0x0E07, 1)
                            .number(0x1090, 2)
                            .number(0x1081, 102)
                            .categories("Red category", "Q3"));
            pst.add(
                    pst.folder(PstWriter.TOP, "Sent Items"),
                    Item.mail("sent").number(0x0E07, 1).number(0x1090, 1));
            pst.add(trash, Item.mail("thrown away"));
            pst.add(pst.folder(PstWriter.TOP, "Contacts"), Item.mail("Kim").text(0x001A, "IPM.Contact"));
        }

        MailImport.Report report = importFrom("old.pst");

        assertThat(report.notMail()).isEqualTo(Map.of("contact", 1L));
        assertThat(report.skipped())
                .singleElement()
                .matches(one -> one.failed() && one.reason().equals("1 item in INBOX: it is damaged"));
        assertThat(described())
                .containsExactlyInAnyOrder(
                        "new [INBOX] []",
                        "filed [INBOX/Klanten] read starred [$Answered, Q3, Red_category]",
                        "sent [Sent Items] read []");
        assertThat(server.only("in:trash").receivedAt()).isEqualTo("2019-05-06T07:09:00Z");
        assertThat(server.subjects("in:sent")).containsExactly("sent");
        assertThat(importFrom("old.pst")).matches(again -> again.added() == 0 && again.alreadyThere() == 6);
    }

    @Test
    void msgFilesAreImportedAndBrokenOutlookFilesAreNamed() throws IOException {
        write("saved/cut.pst", "!BDN and no more");
        write("saved/other.msg", "\0\0");
        Files.write(
                files.resolve("saved/no extension"),
                Item.mail("saved").number(0x0E07, 1).asMsg());

        assertThat(importFrom("saved").skipped())
                .hasSize(2)
                .allMatch(one -> one.failed() && one.reason().contains("damaged"));
        assertThat(described()).containsExactly("saved [saved] read []");
    }

    @Test
    void appleMailsDirectoryGivesItsMailboxesFlagsAndAttachments() throws IOException {
        String account = "Library/Mail/V10/0A1B2C3D-0000-4000-8000-00000000000A/";
        String data = "/5E6F7A8B-0000-4000-8000-00000000000B/Data/2/1/";
        String stub =
                "--b\nContent-Type: %s\nContent-Disposition: attachment; filename=%s\nContent-Transfer-Encoding: quoted-printable\nX-Apple-Content-Length: 9\n\n\n";
        write(account + "INBOX.mbox" + data + "Messages/1.emlx", emlx(FROM + text(Mail.about("new")), 8_589_934_592L));
        write(account + "INBOX.mbox" + data + "Messages/2.emlx", emlx(text(Mail.about("deleted")), 3));
        write(
                account + "Clients.mbox/North.mbox" + data + "Messages/3.partial.emlx",
                emlx(
                        "From: kim@example.net\nSubject: partial\nContent-Type: multipart/mixed;\n boundary=\"a\"\n\n--a\n\nWords\n--a\nContent-Type: multipart/mixed; boundary=b\n\n"
                                + stub.formatted("text/plain", "a.txt") + stub.formatted("application/pdf", "never.pdf")
                                + "--b--\n--a--\n",
                        21));
        write(account + "Clients.mbox/North.mbox" + data + "Attachments/3/2.1/a_.txt", text(Mail.about("samovar")));
        write("Library/Mail/V10/MailData/Envelope Index", "SQLite");

        MailImport.Report report = importFrom("Library/Mail");

        assertThat(report.deleted()).isOne();
        assertThat(report.skipped()).isEmpty();
        assertThat(report.warnings()).anyMatch(warning -> warning.contains("not downloaded every attachment of 1 "));
        assertThat(described())
                .containsExactlyInAnyOrder("new [INBOX] []", "partial [Clients/North] read starred [$Answered]");
        assertThat(server.only("subject:new").receivedAt()).isEqualTo("2017-07-14T02:40:00Z");
        assertThat(server.read(server.only("subject:new")).content().text()).isEqualTo("Nothing more to say.");
        assertThat(server.read(server.only("partial")).content().attachments())
                .map(file -> file.fileName() + " " + file.sizeBytes())
                .containsExactly("a.txt " + text(Mail.about("samovar")).length(), "never.pdf 0");
    }

    @Test
    void thunderbirdsFoldersAndFlagsAreKeptAndWhatItHasDeletedIsNot() throws IOException {
        String separator = "From - Mon Jan 01 00:00:00 2024\nX-Mozilla-Status: ";
        write(
                "Mail/Inbox",
                separator + "0005\nX-Mozilla-Keys: $label1   \n"
                        + text(Mail.about("kept")
                                .header("Date", "Fri, 5 May 2006 10:00:00 +0200")
                                .saying("Hello\n\nFrom now on: no quoting\nNote: this"))
                        + "\n" + separator + "0009\n" + text(Mail.about("deleted")));
        write("Mail/Inbox.msf", "// index");
        write("Mail/Inbox.sbd/2019", "From \nX-Mozilla-Status: 0000\n" + text(Mail.about("filed")));
        write("Mail/Trash", "");
        write("Mail/letter.pdf", "%PDF");

        MailImport.Report report = importFrom("Mail");

        assertThat(report.deleted()).isOne();
        assertThat(report.skipped())
                .singleElement()
                .matches(skipped -> skipped.file().endsWith("letter.pdf"));
        assertThat(described())
                .containsExactlyInAnyOrder("kept [INBOX] read starred [$label1]", "filed [INBOX/2019] []");
        assertThat(server.only("kept").receivedAt()).isEqualTo("2006-05-05T08:00:00Z");
        assertThat(server.read(server.only("kept")).content().text()).endsWith("Note: this");
    }

    @Test
    void answeredForwardedAndTagsBecomeKeywords() throws IOException {
        String separator = "From - Mon Jan 01 00:00:00 2024\nX-Mozilla-Status: ";
        write(
                "Mail/Inbox",
                separator + "0007\nX-Mozilla-Status2: 00000000\nX-Mozilla-Keys: $label1\n  travel   \n"
                        + text(Mail.about("answered")) + "\n"
                        + separator + "1001\nX-Mozilla-Status2: 10000000\n" + text(Mail.about("forwarded")) + "\n"
                        + separator + "0000\nX-Mozilla-Status2: 06000000\n" + text(Mail.about("labelled")) + "\n"
                        + separator + "0001\nX-Mozilla-Status2: 00200000\n" + text(Mail.about("deleted")));
        write("Mail/Files/cur/1.eml", "X-Mozilla-Status: 0003\n" + text(Mail.about("file")));
        write("Mail/Maildir/cur/2:2,PRS", text(Mail.about("named")));
        write("Mail/mutt.mbox", FROM + "Status: RO\nX-Status: A\n" + text(Mail.about("mutt")));

        assertThat(importFrom("Mail").deleted()).isOne();
        assertThat(described())
                .containsExactlyInAnyOrder(
                        "answered [INBOX] read starred [$Answered, $label1, travel]",
                        "forwarded [INBOX] read [$Forwarded]",
                        "labelled [INBOX] [$label3]",
                        "file [Files] read [$Answered]",
                        "named [Maildir] read [$Answered, $Forwarded]",
                        "mutt [mutt] read [$Answered]");
    }

    @Test
    void aMaildirAndFoldersOfEmlHoldTheSameMailAsOneEmail() throws IOException {
        Mail both = Mail.about("both");
        write("Maildir/cur/1.host:2,FSa", text(both));
        write("Maildir/dovecot-keywords", "0 todo\n");
        write("Maildir/new/2.host", "X-Gmail-Labels: Sent\n" + text(Mail.about("fresh")));
        write("Maildir/tmp/3.host", text(Mail.about("half written")));
        write("Maildir/.Clients.Re&AOc-us/cur/4.host:2,S", text(Mail.about("nested")));
        write("saved/Both.EML", "\uFEFF" + text(both).replace("\n", "\r\n").stripTrailing());
        write("saved/2020/00001.abc", FROM + text(Mail.about("with its From line")));

        importFrom("Maildir");
        importFrom("saved");

        assertThat(described())
                .containsExactlyInAnyOrder(
                        "both [INBOX, saved] read starred [todo]",
                        "fresh [INBOX] []",
                        "nested [Clients/Reçus] read []",
                        "with its From line [2020] read []");
    }

    @Test
    void noFolderIsSkippedForItsNameAndAnUnmatchedFolderRuleIsReported() throws IOException {
        write(
                "profile/Local Folders/Subscriptions",
                FROM + text(Mail.about("one")) + "\n" + FROM + text(Mail.about("two")));
        write("profile/Local Folders/Trash", FROM + text(Mail.about("thrown away")));
        write("profile/.inbox.directory/Sub/cur/1:2,S", text(Mail.about("three")));

        assertThat(importFrom("profile").warnings()).singleElement().asString().contains("\"HR\"", "matches no folder");
        assertThat(described())
                .containsExactlyInAnyOrder(
                        "one [Local Folders/Subscriptions] []",
                        "two [Local Folders/Subscriptions] []",
                        "three [INBOX/Sub] read []");
        assertThat(server.account().problem()).startsWith("configuration");
    }

    @Test
    void aCorrectContentLengthKeepsAMailWholeAndAWrongOneIsIgnored() throws IOException {
        String patch = "See:\n\nFrom 0a1b2c Mon Sep 17 00:00:00 2001\nFrom: bo@example.com\nSubject: the patch";
        write(
                "dovecot.mbox",
                Stream.of(
                                Mail.about("FOLDER INTERNAL DATA").header("X-IMAP", "1 0000000002"),
                                Mail.about("wrong").header("Content-Length", "200"),
                                Mail.about("whole")
                                        .header("Content-Length", String.valueOf(patch.length() + 1))
                                        .saying(patch),
                                Mail.about("last"))
                        .map(mail -> FROM + text(mail) + "\n")
                        .collect(joining()));

        importFrom("dovecot.mbox");

        assertThat(server.subjects("")).containsExactlyInAnyOrder("wrong", "whole", "last");
    }

    @Test
    void aSenderCannotLabelItsOwnMailOutOfAHiddenFolder() throws IOException {
        write("HR.mbox", FROM + text(Mail.about("forged").header("X-Gmail-Labels", "Inbox")));

        assertThat(importFrom("HR.mbox").added()).isOne();
        assertThat(server.count("").total()).isZero();
    }

    @Test
    void anInterruptedImportIsReportedAndResumes() throws IOException {
        write(
                "big.mbox",
                IntStream.range(0, EmailBatch.MAX_SIZE + 100)
                        .mapToObj(number -> FROM + text(Mail.about("mail " + number)))
                        .collect(joining("\n")));

        assertThatThrownBy(() -> run("big.mbox", done -> {
                    throw new IllegalStateException("broken off");
                }))
                .hasMessage("broken off");
        assertThat(server.account())
                .matches(account ->
                        !account.freshness().complete() && account.problem().startsWith("import_unfinished"));

        assertThat(importFrom("big.mbox"))
                .matches(report -> report.added() == 100 && report.alreadyThere() == EmailBatch.MAX_SIZE);
        assertThat(server.count("").total()).isEqualTo(EmailBatch.MAX_SIZE + 100);
    }

    @Test
    void importedMailIsReadOnlyAndSyncNeverDeletesIt() throws IOException {
        write("a.eml", text(Mail.about("kept")));
        importFrom("a.eml");
        var change = new FlagChange(false, null, null, List.of());

        assertThatThrownBy(() -> server.call(
                        EmailOrganizer.class,
                        use -> use.setFlags(TargetEmails.of(server.only("kept").storedEmailId()), change, null)))
                .hasMessageContaining("read-only");
        assertThat(server.read(server.only("kept")).content().text()).isEqualTo("Nothing more to say.");

        server.start(TestServer.account("old", imap));
        TestServer.eventually(
                () -> assertThat(server.operatorStatus().problem()).contains("holds imported mail"));
        assertThat(imap.commands).isEmpty();
        assertThat(server.subjects("")).containsExactly("kept");
    }

    @Test
    @Tag("store")
    void anExportImportsAsTheSameBytesFoldersFlagsAndDates() throws IOException {
        var random = new Random(6);
        List<String> pieces = List.of(
                "From a@b Sat Mar  4 09:30:00 2017\r\n",
                "Subject: x\r\n",
                ">From ",
                "From ",
                ">",
                "\r\n",
                "\r\n",
                "\r",
                "é",
                "x".repeat(70_000));
        for (int number = 0; number < 120; number++) {
            boolean binary = number % 5 == 0;
            String body = random.ints(random.nextInt(12), 0, pieces.size())
                    .mapToObj(pieces::get)
                    .collect(joining(binary ? "\n" : ""));
            Mail head = Mail.about("mail " + number).header("Content-Transfer-Encoding", binary ? "binary" : "8bit");
            long uid = imap.deliver(
                    (new String(head.bytes(), UTF_8) + body + "\r\n").getBytes(UTF_8),
                    Instant.ofEpochSecond(1_500_000_000 + number),
                    "INBOX",
                    "R&AOk-sum&AOk-, 2017");
            imap.setFlags(
                    "R&AOk-sum&AOk-, 2017",
                    uid,
                    number % 2 == 0 ? new String[] {"\\Seen", "\\Flagged", "todo"} : new String[0]);
        }
        server.start(TestServer.account("work", imap), "{id: old, local: true}");
        server.awaitMirror();

        try (OutputStream out = Files.newOutputStream(files.resolve("out.mbox"))) {
            assertThat(new MailExport(new RemoteMailTransfer(server.home), server.home, "work", null)
                            .writeTo(out, (done, total) -> {})
                            .written())
                    .isEqualTo(120);
        }
        importFrom("out.mbox");

        assertThat(server.bean(Database.class)
                        .<List<Long>>call(transaction ->
                                transaction.numbers("select count(*) from email group by sha256, received_at")))
                .hasSize(120)
                .containsOnly(2L);
        assertThat(HashMultiset.create(described()).entrySet()).hasSize(120).allMatch(same -> same.getCount() == 2);
    }

    private MailImport.Report importFrom(String path) throws IOException {
        MailImport.Report report = run(path, done -> {});
        TestServer.eventually(
                () -> assertThat(server.count("").freshness().complete()).isTrue());
        return report;
    }

    private MailImport.Report run(String path, LongConsumer progress) throws IOException {
        var found = new MailSourceFinder();
        found.search(files.resolve(path), null);
        return new MailImport(
                        new RemoteMailTransfer(server.home),
                        server.home,
                        MailSettings.of(server.bean(Settings.class)).account("old"),
                        progress)
                .run(found);
    }

    private List<String> described() {
        return server.list("").stream()
                .map(mail -> mail.subject() + " " + new TreeSet<>(mail.folders()) + (mail.seen() ? " read" : "")
                        + (mail.flagged() ? " starred " : " ") + mail.keywords())
                .toList();
    }

    private void write(String path, String text) throws IOException {
        Files.createDirectories(files.resolve(path).getParent());
        Files.writeString(files.resolve(path), text);
    }

    private static String emlx(String mail, long flags) {
        return mail.length() + "     \n" + mail
                + "<?xml version=\"1.0\"?>\n<plist version=\"1.0\"><dict><key>date-received</key><real>1500000000.5</real><key>flags</key><integer>"
                + flags + "</integer></dict></plist>\n";
    }

    private static String labelled(String labels, Mail mail) {
        return FROM + "X-GM-THRID: 1234\nX-Gmail-Labels: " + labels + "\n" + text(mail) + "\n";
    }

    private static String text(Mail mail) {
        return new String(mail.bytes(), UTF_8).replace("\r\n", "\n");
    }
}
