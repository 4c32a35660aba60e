package org.mailfathom.mail.compose;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import jakarta.mail.Multipart;
import jakarta.mail.Part;
import jakarta.mail.internet.MimeBodyPart;
import java.io.IOException;
import java.util.Map;
import org.jsoup.Jsoup;
import org.junit.jupiter.api.Test;
import org.mailfathom.mail.DraftId;
import org.mailfathom.mail.SendingTestBase;
import org.mailfathom.mail.drafts.Drafts;
import org.mailfathom.mail.outbox.OutgoingEmailStatus;
import org.mailfathom.mail.outbox.SendStage;

class InlineImagesTest extends SendingTestBase {
    private static final byte[] GIF = "GIF89a and its pixels".getBytes(UTF_8);

    /** Gives the one picture, after checking that the HTML beside it names it. */
    private static MimeBodyPart pictureOf(Part body) throws Exception {
        var related = (Multipart) ((Multipart) body.getContent()).getBodyPart(1).getContent();
        assertThat(related.getContentType()).startsWith("multipart/related");
        assertThat(related.getCount()).isEqualTo(2);
        var picture = (MimeBodyPart) related.getBodyPart(1);
        assertThat(picture.getDisposition()).isEqualTo("inline");
        assertThat(Jsoup.parse(related.getBodyPart(0).getContent().toString()).select("img"))
                .extracting(image -> image.attr("src").replaceFirst("^cid:(.*)", "<$1>"))
                .containsOnly(picture.getContentID());
        return picture;
    }

    @Test
    void htmlShowsAnAttachmentByItsIdOrItsNameAndLoadsNothingElse() throws Exception {
        start();
        String plan = upload("trusted", "Plän (1).png", "application/octet-stream", GIF)
                .value();
        String terms =
                upload("trusted", "terms.txt", "text/plain", new byte[] {'x'}).value();

        var mixed = (Multipart) deliver(
                        toBo(
                                "attachments: [" + terms + ", " + plan + "], html: '<img alt=A src=cid:" + plan
                                        + "><IMG SRC=\"CID:plän (1).png\" onerror=x()><img alt=src src=https://example.net/a.gif><a href=cid:x>x</a>'"))
                .parsed()
                .getContent();

        MimeBodyPart picture = pictureOf(mixed.getBodyPart(0));
        assertThat(picture.getContentType()).isEqualTo("image/gif");
        assertThat(picture.getInputStream()).hasBinaryContent(GIF);
        assertThat(mixed.getCount()).isEqualTo(2);
        assertThat(mixed.getBodyPart(1).getFileName()).isEqualTo("terms.txt");
        assertThat(smtp.only().text()).doesNotContain("onerror", "example.net", "href");
    }

    @Test
    void anImageThatNamesNoPictureIsRemovedWithANotice() throws IOException {
        start();
        String drawing = upload("trusted", "a.png", "image/png", "<svg/>".getBytes(UTF_8))
                .value();
        String other = upload("trusted", "a.png", "image/png", GIF).value();

        Map.of(
                        "image001.png@01D",
                        "is not attached",
                        "",
                        "is not attached",
                        drawing,
                        "is no PNG",
                        "a.png",
                        "several attachments")
                .forEach((reference, fault) -> {
                    OutgoingEmailStatus mail = send(
                            "trusted",
                            toBo("attachments: [" + drawing + ", " + other + "], html: '<p>Hi<img alt=\">\" src=\"cid:"
                                    + reference + "\" width=9>!</p>'"));
                    assertThat(mail.notice()).contains("htmlBody", fault);
                    awaitStage("trusted", mail, SendStage.SENT);
                    assertThat(smtp.delivered.getLast().text())
                            .contains("<p>Hi!</p>")
                            .doesNotContain("multipart/related");
                });

        ComposeRequest onlyImages = toBo("html: '<img src=cid:logo><img src=cid:100%>'");
        assertThat(deliver(onlyImages).text()).doesNotContain("text/html");
        assertThat(review(send("assistant", onlyImages)).warnings())
                .anySatisfy(warning -> assertThat(warning.toString()).contains("cid:logo", "Other images removed: 1."));
        assertThat(server.as("trusted", Drafts.class, drafts -> drafts.save(onlyImages))
                        .notice())
                .contains("cid:logo");
    }

    @Test
    void aDraftKeepsItsPictureThroughAnUpdate() throws Exception {
        start();
        String plan = upload("trusted", "plan.gif", "image/gif", GIF).value();
        DraftId id = server.as(
                        "trusted",
                        Drafts.class,
                        drafts -> drafts.save(toBo("attachments: [" + plan + "], html: '<img src=cid:" + plan + ">'")))
                .draftId();

        server.as("trusted", Drafts.class, drafts -> drafts.update(id, writing("subject: The plan"), null));
        awaitStage("trusted", server.as("trusted", Drafts.class, drafts -> drafts.send(id, null)), SendStage.SENT);

        assertThat(pictureOf(smtp.only().parsed()).getInputStream()).hasBinaryContent(GIF);
    }

    @Test
    void aPastedPictureIsForwardedAndCanBeShownInAReply() throws Exception {
        receive("pasted.eml");
        start();
        String screen = server.read(server.only("error"))
                .content()
                .inlineImages()
                .getFirst()
                .attachmentId()
                .value();
        ComposeRequest forward = answering("error", ComposeRequest.AnswerMode.FORWARD, "to: [bo@example.org]");
        ComposeRequest reply = answering(
                "error",
                ComposeRequest.AnswerMode.SENDER_ONLY,
                "attachments: [" + screen + "], html: 'This? <img src=cid:" + screen + ">'");

        assertThat(((Multipart) deliver(forward).parsed().getContent())
                        .getBodyPart(1)
                        .getFileName())
                .isEqualTo("screen.png");
        assertThat(pictureOf(deliver(reply).parsed()).getFileName()).isEqualTo("screen.png");
    }
}
