package org.mailfathom.mail;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.collect.ObjectArrays;
import com.google.common.io.Resources;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.mailfathom.mail.compose.ComposeRequest;
import org.mailfathom.mail.outbox.OutgoingEmailService;
import org.mailfathom.mail.outbox.OutgoingEmailStatus;
import org.mailfathom.mail.outbox.SendStage;
import org.mailfathom.platform.actions.ReviewContent;
import org.mailfathom.platform.actions.review.ActionReviews;
import org.mailfathom.platform.attachments.AttachmentUploads;
import org.mailfathom.platform.attachments.UploadId;
import org.mailfathom.platform.config.CredentialSettings;
import org.mailfathom.platform.config.McpEndpoint;
import org.mailfathom.platform.database.Database;
import org.mailfathom.platform.lifecycle.TestServer;
import org.mailfathom.platform.oauth.MemberConnections;
import org.mailfathom.platform.oauth.OAuthConsentChoices;
import org.mailfathom.testing.ScriptedImap;
import org.mailfathom.testing.ScriptedSmtp;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;

/** Scripted IMAP and SMTP servers, and a server that may change and send mail there. "assistant" is reviewed, and "trusted" is not. */
public abstract class SendingTestBase {
    protected static final String TRUSTED = "{name: trusted, apiKey: 'file:other-key', review: none}";

    protected final ScriptedImap imap = new ScriptedImap();
    protected final ScriptedSmtp smtp = new ScriptedSmtp();
    protected final TestServer server = new TestServer();

    protected SendingTestBase() {
        imap.capabilities = "IDLE UIDPLUS";
        imap.create("Sent", "\\Sent");
        imap.create("Drafts", "\\Drafts");
        server.moreCredentials = TRUSTED;
    }

    @AfterEach
    final void stopAll() throws IOException {
        smtp.close();
        server.close();
        imap.close();
    }

    /** Starts, or starts again, with further keys for the account. */
    protected void start(String... more) throws IOException {
        server.mirror(
                imap,
                ObjectArrays.concat("displayName: Ann Example, aliases: [hello@example.org], " + smtp.setting(), more));
    }

    /** From the fields of a {@link ComposeRequest} as YAML. What they leave out is null. */
    protected static ComposeRequest writing(String yaml) {
        return new ObjectMapper()
                .convertValue(
                        new Load(LoadSettings.builder().build()).loadFromString("{" + yaml + "}"),
                        ComposeRequest.class);
    }

    /** A new mail to Bo, with further fields. */
    protected static ComposeRequest toBo(String more) {
        return writing(more).over(writing("account: work, to: [bo@example.org], subject: Hello, text: Good morning"));
    }

    /** An answer to the one email that a query finds. */
    protected ComposeRequest answering(String query, ComposeRequest.AnswerMode how, String more) {
        return writing(more)
                .over(writing("text: Thank you, answering: " + how + ", answered: "
                        + server.only(query).storedEmailId().value()));
    }

    protected OutgoingEmailStatus send(String credential, ComposeRequest composeRequest) {
        return send(credential, composeRequest, null);
    }

    protected OutgoingEmailStatus send(String credential, ComposeRequest composeRequest, Instant at) {
        return server.as(
                credential,
                OutgoingEmailService.class,
                emailService -> emailService.send(
                        composeRequest,
                        at == null ? null : at.toString(),
                        UUID.randomUUID().toString()));
    }

    /** Sends with no review, and gives what the SMTP server got. */
    protected ScriptedSmtp.Delivered deliver(ComposeRequest composeRequest) {
        awaitStage("trusted", send("trusted", composeRequest), SendStage.SENT);
        return smtp.delivered.getLast();
    }

    protected OutgoingEmailStatus now(String credential, OutgoingEmailStatus mail) {
        return server.as(
                credential, OutgoingEmailService.class, emailService -> emailService.get(mail.outgoingEmailId()));
    }

    protected OutgoingEmailStatus awaitStage(String credential, OutgoingEmailStatus mail, SendStage stage) {
        TestServer.eventually(() -> assertThat(now(credential, mail).state()).isEqualTo(stage));
        return now(credential, mail);
    }

    protected UploadId upload(String credential, String name, String type, byte[] bytes) {
        UploadId id = server.as(
                        credential, AttachmentUploads.class, uploads -> uploads.announce(name, type, null, null))
                .attachmentId();
        put(credential, id, bytes);
        return id;
    }

    protected AttachmentUploads.Received put(String credential, UploadId id, byte[] bytes) {
        return server.as(credential, AttachmentUploads.class, uploads -> {
            try {
                return uploads.receive(id, new ByteArrayInputStream(bytes));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    /** Puts a mail of the resources beside the test into the inbox. */
    protected void receive(String resource) throws IOException {
        imap.deliver(Resources.toByteArray(Resources.getResource(getClass(), resource)), server.clock.instant());
    }

    /** Makes a connection that reads the account "work", and gives its token. */
    protected String connectToWork(String member) {
        var consentChoices = new OAuthConsentChoices(
                List.of(MailPermissions.MAIL_READ), List.of("work"), 30, CredentialSettings.Review.IRREVERSIBLE);
        return server.asMember(
                        member,
                        MemberConnections.class,
                        connections -> connections.create("Laptop", McpEndpoint.ALL, consentChoices))
                .token();
    }

    protected boolean approve(OutgoingEmailStatus mail) {
        return server.decide(mail.outgoingEmailId(), ActionReviews.Decision.APPROVE);
    }

    protected ReviewContent review(OutgoingEmailStatus mail) {
        return server.asMember("owner", ActionReviews.class, reviews -> reviews.open(mail.outgoingEmailId()))
                .content();
    }

    /** Lets time pass, and waits until the engine has done all that is due by then. */
    protected void skip(Duration time) {
        awaitRest();
        server.clock.advance(time);
        awaitRest();
    }

    private void awaitRest() {
        TestServer.eventually(() -> assertThat(server.bean(Database.class)
                        .<List<Long>>call(transaction -> transaction.numbers(
                                "select serial from action where due_at <= ? or state = 'RUNNING'",
                                server.clock.millis())))
                .isEmpty());
    }
}
