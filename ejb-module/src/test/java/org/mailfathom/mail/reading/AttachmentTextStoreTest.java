package org.mailfathom.mail.reading;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.ImmutableMap;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.mailfathom.mail.mailbox.EmailSummary;
import org.mailfathom.mail.search.EmailMatch;
import org.mailfathom.platform.database.Database;
import org.mailfathom.platform.lifecycle.MirrorTestBase;
import org.mailfathom.testing.Documents;
import org.mailfathom.testing.Mail;
import org.mailfathom.testing.Pages;

class AttachmentTextStoreTest extends MirrorTestBase {
    /** As many senders label every file. */
    private static final String BYTES = "application/octet-stream";

    @Test
    void eachKindOfFileIsFoundByItsTextAndNamedInTheHit() throws IOException {
        Map<String, byte[]> files = ImmutableMap.<String, byte[]>builder()
                .put("aardvark.pdf", Documents.pdf("The zeta0 total", null))
                .put("unlocked.PDF", Documents.pdf("The zeta1 total", ""))
                .put("letter.docx", Documents.word("The zeta2 total"))
                .put("sums.xlsx", Documents.excel("The zeta3 total", false))
                .put("sums.xls", Documents.excel("The zeta4 total", true))
                .put("talk.pptx", Documents.slides("The zeta5 total"))
                .put("notes.odt", Documents.openDocument("The zeta6 total"))
                .put("rows.csv", "The zeta7 total;42".getBytes(UTF_8))
                .put("older.eml", Mail.about("older").saying("The zeta8 total").bytes())
                .put("memo.rtf", "{\\rtf1\\ansi{\\fonttbl{\\f0 Arial;}}\\pard\\f0 The zeta9 total}".getBytes(UTF_8))
                .put("no extension", Documents.pdf("The zeta10 total", null))
                .buildOrThrow();
        files.forEach((name, bytes) -> imap.deliver(Mail.about("enclosed")
                .with("logo.png", "image/png", new byte[3])
                .with(name, BYTES, bytes)));
        imap.deliver(Mail.about("plain").saying("The zeta0 total"));
        server.mirror(imap);
        server.awaitFiles();

        List<String> names = List.copyOf(files.keySet());
        for (int number = 0; number < names.size(); number++) {
            List<EmailMatch> matches = server.search("zeta" + number).matches();
            assertThat(matches).as(names.get(number)).isNotEmpty();
            EmailMatch match = matches.getLast();
            assertThat(match.matchedAttachments())
                    .map(EmailSummary.File::fileName)
                    .containsExactly(names.get(number));
            assertThat(match.snippets().getFirst())
                    .startsWith(names.get(number) + ": ")
                    .contains("The **zeta" + number + "** total");
            assertThat(page(match.matchedAttachments().getFirst(), null).text())
                    .contains("The zeta" + number + " total");
        }
        assertThat(server.found("zeta0")).containsExactly("plain", "enclosed");
        assertThat(server.count("\"zeta3 total\"").total()).isEqualTo(1);
    }

    @Test
    void aFileWithNoTextSaysWhyAndCostsNoOther() throws Exception {
        byte[] whole = Documents.word("fine");
        Map<String, byte[]> files = ImmutableMap.<String, byte[]>builder()
                .put("encrypted 1.pdf", Documents.pdf("private", "secret"))
                .put("encrypted 2.docx", Documents.encryptedWord())
                .put("scanned 1.pdf", Documents.pdf("", null))
                .put("damaged 1.pdf", "%PDF-1.7 and no more".getBytes(UTF_8))
                .put("damaged 2.docx", Arrays.copyOf(whole, 40))
                .put("damaged 3.xlsx", new byte[] {1, 2, 3})
                .put("complex 1.pdf", Documents.exhaustingPdf())
                .put("kind 1.exe", "MZ".getBytes(UTF_8))
                .buildOrThrow();
        imap.deliver(Mail.about("older").with("good.docx", BYTES, whole));
        files.forEach((name, bytes) -> imap.deliver(Mail.about("bad").with(name, BYTES, bytes)));
        imap.deliver(Mail.about("bad").with("oversized 1.pdf", BYTES, new byte[51 << 20]));
        server.mirror(imap);
        server.awaitFiles();

        assertThat(server.subjects("fine")).containsExactly("older");
        assertThat(server.list("subject:bad"))
                .hasSize(files.size() + 1)
                .flatMap(EmailSummary::attachments)
                .allSatisfy(file -> assertThatThrownBy(() -> page(file, null), file.fileName())
                        .hasMessageStartingWith("no_text")
                        .hasMessageContaining(file.fileName().replaceFirst(" .*", "")));
    }

    @Test
    void pagesJoinToTheWholeTextAndOnlyWithinTheCallersScope() throws IOException {
        String text = "語😀\\\" x".repeat(12_000);
        imap.deliver(Mail.about("long")
                .with("a.txt", "text/plain; charset=utf-8", text.getBytes(UTF_8))
                .with("b.txt", "text/plain", "b ".repeat(600_000).getBytes(UTF_8)));
        server.moreCredentials = "{name: guest, apiKey: 'file:other-key', accounts: []}";
        server.mirror(imap);
        List<EmailSummary.File> files = server.only("").attachments();

        var joined = new StringBuilder();
        Pages.follow(
                cursor -> page(files.getFirst(), cursor),
                AttachmentReadingService.Page::nextCursor,
                page -> joined.append(page.text()));

        assertThat(joined.toString().equals(text)).isTrue();
        assertThat(page(files.getLast(), null).limitation()).contains("too long");
        assertThatThrownBy(
                        () -> page(files.getLast(), page(files.getFirst(), null).nextCursor()))
                .hasMessageStartingWith("invalid_cursor");
        assertThatThrownBy(() -> server.as(
                        "guest",
                        AttachmentReadingService.class,
                        reading -> reading.read(files.getFirst().attachmentId().value(), null)))
                .hasMessageStartingWith("not_found");
    }

    private AttachmentReadingService.Page page(EmailSummary.File file, String cursor) {
        return server.call(
                AttachmentReadingService.class,
                reading -> reading.read(file.attachmentId().value(), cursor));
    }

    @Test
    void aLostStoredCopyCostsNoOtherMail() throws IOException {
        byte[] large = new byte[3 << 20];
        new Random(1).nextBytes(large);
        imap.deliver(Mail.about("older").with("good.txt", BYTES, "fine".getBytes(UTF_8)));
        imap.deliver(Mail.about("lost").with("large.pdf", BYTES, large));
        server.mirror(imap);
        server.awaitFiles();
        server.bean(Database.class).run(transaction -> transaction.update("delete from attachment_text"));
        server.bean(Database.class).run(transaction -> transaction.update("update large_email set blob_id = -1"));

        assertThatThrownBy(() -> page(server.only("lost").attachments().getFirst(), null))
                .hasMessageContaining("damaged");
        assertThat(page(server.only("older").attachments().getFirst(), null).text())
                .isEqualTo("fine");
    }
}
