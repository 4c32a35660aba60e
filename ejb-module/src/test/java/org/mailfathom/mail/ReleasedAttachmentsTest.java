package org.mailfathom.mail;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.hash.Hashing;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.mailfathom.mail.mailbox.EmailSummary;
import org.mailfathom.mail.mailbox.MailCompression;
import org.mailfathom.mail.mime.MailParser;
import org.mailfathom.mail.reading.EmailContent;
import org.mailfathom.platform.core.Json;
import org.mailfathom.platform.documents.ExtractedText;
import org.mailfathom.platform.documents.ExtractionStatus;
import org.mailfathom.platform.lifecycle.MirrorTestBase;
import org.mailfathom.platform.lifecycle.TestServer;
import org.mailfathom.testing.Archives;
import org.mailfathom.testing.Mail;

/** Adds mail to a copy of the released home, in the rows and with the results of the release, and has it all read again. */
class ReleasedAttachmentsTest extends MirrorTestBase {
    private static final String BYTES = "application/octet-stream";

    @Test
    void whatTheReleaseCouldNotReadIsReadInTheBackgroundUnderTheSameIds() throws Exception {
        TestServer.assumeH2();
        ReleasedHomeTest.unpack(server, "");
        byte[] zip = Archives.zip(Map.of("minutes.txt", "The gazebo was approved.".getBytes(UTF_8)));
        byte[] csv = "наименование товара;количество на складе\nсамовар;3".getBytes(Charset.forName("windows-1251"));
        byte[] inner = Mail.about("Quote")
                .with("quote.txt", BYTES, "The pergola costs 1200.".getBytes(UTF_8))
                .bytes();
        byte[] raw = Mail.about("Papers")
                .saying("begin 644 report.txt\n:5&AE('1U<F)I;F4@<F%N(&%L;\"!N:6=H=\"X`\n`\nend")
                .with("papers.zip", BYTES, zip)
                .with("stock.csv", BYTES, csv)
                .with("quote.eml", BYTES, inner)
                .bytes();
        byte[] alone = Mail.about("Minutes")
                .with("more.zip", BYTES, Archives.zip(Map.of("a.txt", "A veranda".getBytes(UTF_8))))
                .bytes();
        String url = "jdbc:h2:" + server.home.database().resolve("mail");
        try (Connection released = DriverManager.getConnection(url)) {
            addAsReleased(
                    released,
                    901,
                    raw,
                    List.of(
                            ExtractedText.none(ExtractionStatus.UNSUPPORTED),
                            ExtractedText.of(new String(csv, ISO_8859_1)),
                            ExtractedText.of("Subject: Quote\nAttachments: quote.txt")));
            addAsReleased(released, 902, alone, List.of(ExtractedText.none(ExtractionStatus.UNSUPPORTED)));
        }
        imap.setDown(true);
        server.start(TestServer.account("work", imap, "folders: {hidden: [HR]}"));

        TestServer.eventually(() -> {
            server.runJobs();
            assertThat(server.subjects("gazebo самовар pergola turbine")).containsExactly("Papers");
            assertThat(server.subjects("veranda")).containsExactly("Minutes");
        });
        EmailSummary papers = server.only("gazebo");
        assertThat(papers.storedEmailId()).isEqualTo(idOf(raw));
        assertThat(papers.threadId().value()).isEqualTo(threadOf(raw));
        List<EmailContent.File> files = server.read(papers).content().attachments();
        List<byte[]> contents = List.of(zip, csv, inner, "The turbine ran all night.".getBytes(UTF_8));
        assertThat(files).hasSameSizeAs(contents);
        for (int index = 0; index < files.size(); index++) {
            assertThat(files.get(index).attachmentId()).isEqualTo(new AttachmentId(idOf(raw), index));
            assertThat(server.download(files.get(index).downloadUrl())).hasValue(contents.get(index));
        }
        assertThat(server.only("euros").storedEmailId().value()).isEqualTo("eadfbg6gtffsoftv6");
    }

    /** The release knew only the attachments that have a text here. The mail is placed beside one of the fixture's. */
    private static void addAsReleased(Connection database, long key, byte[] raw, List<ExtractedText> texts)
            throws IOException, SQLException {
        ObjectNode parsed = Json.EXACT.valueToTree(MailParser.parse(new ByteArrayInputStream(raw)));
        ArrayNode attachments = parsed.withArrayProperty("attachments");
        while (attachments.size() > texts.size()) {
            attachments.remove(texts.size());
        }
        run(database, "update account set revision = revision + 1 where id = 'work'");
        run(
                database,
                """
                insert into email (id, account_id, public_id, sha256, size_bytes, thread_key, thread_id, sent_at, received_at, outline, revision, content_revision)
                select ?, 'work', ?, ?, ?, ?, ?, e.sent_at, e.received_at, e.outline, a.revision, a.revision
                from email e join account a on a.id = e.account_id where e.public_id = 'eadfbg6gtffsoftv6'""",
                key,
                idOf(raw).value(),
                Hashing.sha256().hashBytes(raw).toString(),
                raw.length,
                key,
                threadOf(raw));
        run(database, "insert into email_bytes values (?, ?)", key, MailCompression.compress(raw));
        run(database, "insert into email_text values (?, ?)", key, MailCompression.compress(Json.store(parsed)));
        run(database, """
                insert into placement (folder_id, uid_validity, uid, account_id, email_id, seen, flagged, keywords, received_at, size_bytes)
                select p.folder_id, p.uid_validity, ?, 'work', ?, p.seen, p.flagged, p.keywords, p.received_at, ?
                from placement p join email e on e.id = p.email_id where e.public_id = 'eadfbg6gtffsoftv6'""", key, key, raw.length);
        for (int index = 0; index < texts.size(); index++) {
            ExtractedText text = texts.get(index);
            run(
                    database,
                    "insert into attachment_text values (?, ?, ?, ?)",
                    key,
                    index,
                    text.legibility().name(),
                    MailCompression.compress(text.text().getBytes(UTF_8)));
        }
    }

    private static EmailId idOf(byte[] raw) {
        return EmailId.of("work", Hashing.sha256().hashBytes(raw));
    }

    private static String threadOf(byte[] raw) {
        return "t" + idOf(raw).value().substring(1);
    }

    private static void run(Connection database, String sql, Object... values) throws SQLException {
        try (PreparedStatement statement = database.prepareStatement(sql)) {
            for (int index = 0; index < values.length; index++) {
                statement.setObject(index + 1, values[index]);
            }
            statement.executeUpdate();
        }
    }
}
