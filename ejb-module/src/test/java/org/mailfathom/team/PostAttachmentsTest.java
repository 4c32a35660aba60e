package org.mailfathom.team;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.mailfathom.mail.SendingTestBase;
import org.mailfathom.mail.outbox.SendStage;
import org.mailfathom.mail.reading.AttachmentReadingService;
import org.mailfathom.platform.attachments.AttachmentImages;
import org.mailfathom.platform.attachments.AttachmentUploads;
import org.mailfathom.platform.attachments.UploadId;
import org.mailfathom.platform.blobs.FileStore;
import org.mailfathom.platform.core.Refusal;
import org.mailfathom.platform.database.Database;
import org.mailfathom.testing.Mail;
import org.mailfathom.testing.Scans;

/** Files move between uploads, posts and mail by their ids. */
class PostAttachmentsTest extends SendingTestBase {
    @Test
    void anUploadInAPostCanBeReadAndMailedInItsCompanyAlone() throws IOException {
        server.withCompanies()
                .credential("free", "ann", "permissions: ['mailfathom.mail.*', 'mailfathom.team.*']", "review: none");
        start();
        UploadId upload = server.as(
                        "free",
                        AttachmentUploads.class,
                        uploads -> uploads.announce("plan.txt", "text/plain", null, null))
                .attachmentId();
        server.as(
                "free",
                AttachmentUploads.class,
                uploads -> assertDoesNotThrow(
                        () -> uploads.receive(upload, new ByteArrayInputStream("We ship on Friday".getBytes(UTF_8)))));

        String attachment = postWith(upload.value());

        assertThat(textOf("bo", attachment)).isEqualTo("We ship on Friday");
        awaitStage("free", send("free", toBo("attachments: [" + attachment + "]")), SendStage.SENT);
        assertThat(smtp.only().text()).contains("plan.txt");
        TeamTestBase.assertRefused(Refusal.Code.NOT_FOUND, () -> textOf("gus", attachment));
    }

    @Test
    void aPostKeepsAMailsFileWhenThatMailsCopiesAreErased() throws IOException {
        imap.deliver(Mail.about("Offer").with("offer.txt", "text/plain", "Ten euros a piece".getBytes(UTF_8)));
        server.withCompanies()
                .credential("free", "ann", "permissions: ['mailfathom.mail.*', 'mailfathom.team.*']", "review: none");
        start();
        String inMail =
                server.only("Offer").attachments().getFirst().attachmentId().value();

        String attachment = postWith(inMail);
        server.bean(Database.class).run(transaction -> FileStore.discardCopies(transaction, original -> true));

        assertThat(textOf("bo", attachment)).isEqualTo("Ten euros a piece");
    }

    @Test
    void aPictureIsShownAndReadOnlyForThoseWhoMayReadItsUploadMailOrPost() throws IOException {
        byte[] png = Scans.encode(Scans.page(600, 100, "Receipt for one walrus"), "png");
        imap.deliver(Mail.about("Receipt").with("a.png", "image/png", png));
        server.withCompanies()
                .credential("free", "ann", "permissions: ['mailfathom.mail.*', 'mailfathom.team.*']", "review: none")
                .credential("mail", "ann", "permissions: ['mailfathom.mail.read']")
                .credential("posts", "ann", "permissions: ['mailfathom.team.posts.read']")
                .credential("narrow", "ann", "permissions: ['mailfathom.mail.read']", "accounts: []");
        start();
        String upload = server.as(
                        "free", AttachmentUploads.class, uploads -> uploads.announce("a.png", "image/png", null, null))
                .attachmentId()
                .value();
        server.as(
                "free",
                AttachmentUploads.class,
                uploads ->
                        assertDoesNotThrow(() -> uploads.receive(new UploadId(upload), new ByteArrayInputStream(png))));
        String inPost = postWith(upload);

        assertThat(whoIsShown(upload)).containsExactly("free");
        assertThat(whoIsShown(inPost)).containsExactly("free", "posts", "bo");
        assertThat(whoIsShown(server.only("subject:Receipt")
                        .attachments()
                        .getFirst()
                        .attachmentId()
                        .value()))
                .containsExactly("free", "mail");
        assertThat(List.of(textOf("free", upload), textOf("bo", inPost))).containsOnly("Receipt for one walrus");
    }

    private List<String> whoIsShown(String attachmentId) {
        List<String> shown = new ArrayList<>();
        for (String credential : List.of("free", "mail", "posts", "narrow", "bo", "gus")) {
            try {
                assertThat(server.as(credential, AttachmentImages.class, images -> images.show(attachmentId, 1))
                                .pageCount())
                        .isOne();
                shown.add(credential);
            } catch (Refusal refused) {
                assertThat(refused).hasMessageNotContaining("a.png");
            }
        }
        return shown;
    }

    /** Gives the id that the file has in the post. */
    private String postWith(String attachmentId) {
        PostRef post = TeamTestBase.refOf(server.as(
                "free", PostPublishing.class, tools -> tools.publish(null, "See this", List.of(attachmentId), null)));
        return server.as("bo", PostReading.class, reading -> reading.get(post.id(), null))
                .post()
                .attachments()
                .getFirst()
                .attachmentId();
    }

    private String textOf(String credential, String attachmentId) {
        return server.as(
                        credential, AttachmentReadingService.class, attachments -> attachments.read(attachmentId, null))
                .text()
                .strip();
    }
}
