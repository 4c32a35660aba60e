package org.mailfathom.mail.reading;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.io.Resources;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.mailfathom.platform.lifecycle.MirrorTestBase;
import org.mailfathom.platform.lifecycle.TestServer;
import org.mailfathom.testing.Mail;
import org.mailfathom.testing.ScriptedImap;

/** What a read shows by default of quoted history and signatures. */
class FoldingTest extends MirrorTestBase {
    private static final String QUOTE =
            "\n\nOn Fri, 27 Feb 2026 at 09:00, Lee <lee@example.com> wrote:\n> The roofer wants a deposit of 900.";

    private final Mail lees = Mail.about("Roof").from("lee@example.com").saying("The roofer wants a deposit of 900.");

    private EmailContent read(String query) {
        return server.read(server.only(query)).content();
    }

    @Test
    void newWordsAreShownAndFound() throws IOException {
        for (String name : List.of("in-signature.eml", "looped-in.eml", "tagged-forward.eml", "inline-answers.mbox")) {
            String file = Resources.toString(Resources.getResource(getClass(), "folding/" + name), UTF_8);
            for (String mail :
                    Splitter.onPattern("(?m)^From kim@.*\\R").omitEmptyStrings().split(file)) {
                imap.deliver(mail.getBytes(UTF_8), Instant.EPOCH);
            }
        }
        server.mirror(imap);

        assertThat(read("plumber").text()).contains("I cannot come on Tuesday", "plumber");
        assertThat(read("fourteen").text()).contains("Which colour?\n[Kim] Moss green", "Fourteen");
        assertThat(read("april").text()).contains("The boiler must be replaced");
        assertThat(read("roofer").text()).contains("Lee", "deposit of 900");
        assertThat(read("roofer").quotedTextFolded()).isNull();
    }

    @Test
    void historyIsShownOnceAndFoldsWhenItsOriginalComes() throws IOException {
        Mail adding = Mail.about("Re: Roof").replyingTo(lees).saying("Adding Ann." + QUOTE);
        imap.deliver(adding);
        imap.deliver(Mail.about("Re: Roof").replyingTo(adding).saying("Welcome." + QUOTE));
        server.mirror(imap);
        assertThat(read("adding").text()).contains("deposit");
        assertThat(read("welcome").text()).isEqualTo("Welcome.");

        imap.deliver(lees);
        server.awaitMirror();
        assertThat(read("adding"))
                .extracting(EmailContent::text, EmailContent::quotedTextFolded)
                .containsExactly("Adding Ann.", true);
    }

    @Test
    void anOriginalInAHiddenFolderOrAnotherAccountMakesNoDifference() throws IOException {
        try (var other = new ScriptedImap()) {
            other.deliver(lees);
            imap.create("HR");
            imap.deliver(lees, "HR");
            imap.deliver(Mail.about("Re: Roof").replyingTo(lees).saying("Adding Ann." + QUOTE));
            server.start(
                    TestServer.account("work", imap, "folders: {hidden: [HR]}"), TestServer.account("home", other));
            TestServer.eventually(() -> assertThat(server.list("roofer")).hasSize(2));
            server.awaitMirror();

            assertThat(read("adding").text()).contains("deposit");
        }
    }

    @Test
    void aPageIsRefusedIfTheFoldingHasChangedSinceTheLast() throws IOException {
        imap.deliver(Mail.about("Re: Roof").replyingTo(lees).saying("Adding Ann. ".repeat(4_000) + QUOTE));
        server.mirror(imap);
        var request = new EmailReading.Request(
                List.of(server.only("").storedEmailId().value()), null, false, false, false, false);
        String cursor = server.call(EmailReading.class, reading -> reading.read(request, null))
                .nextCursor();
        imap.deliver(lees);
        server.awaitMirror();

        EmailReading.Page page = server.call(EmailReading.class, reading -> reading.read(request, cursor));
        assertThat(page.emails().getFirst().failure().code()).isEqualTo("conflict");
    }
}
