package org.mailfathom.mail.search;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.mailfathom.platform.lifecycle.MirrorTestBase;
import org.mailfathom.platform.lifecycle.TestServer;
import org.mailfathom.testing.Mail;

class SearchRankingTest extends MirrorTestBase {
    @Test
    void bareWordsOnlyRankWhileACountNeedsThemAll() throws IOException {
        imap.deliver(Mail.about("both").saying("The roofer invoiced us for the gutters."));
        imap.deliver(Mail.about("one").from("cy@example.net").saying("Is the invoice paid?"));
        imap.deliver(Mail.about("neither").saying("What was it for, then?"));
        server.mirror(imap);

        assertThat(server.found("What were the invoices for the gutter?")).containsExactly("both", "one");
        assertThat(server.search("invoices gutter").matches().getFirst().snippets())
                .containsExactly("The roofer **invoiced** us for the **gutters**.");
        assertThat(server.found("invoices gutter from:cy")).containsExactly("one");
        assertThat(server.found("invoices gutter -roofer")).containsExactly("one");
        assertThat(server.found("invoices AND gutter")).containsExactly("both");
        assertThat(server.found("gutter \"invoice\"")).containsExactly("one");
        assertThat(server.found("gutter \"invoices\"")).isEmpty();
        assertThat(server.count("invoice gutters").total()).isZero();
    }

    @Test
    void aSubjectAndASenderRankAboveOwnWordsAndThoseAboveWhatIsQuoted() throws IOException {
        imap.deliver(Mail.about("Heron").saying("See you at the pond."));
        imap.deliver(Mail.about("sender").from("Cy Heron <cy@example.net>").saying("See you at the pond."));
        imap.deliver(Mail.about("own").saying("A heron is at the pond."));
        imap.deliver(Mail.about("quoted")
                .replyingTo(Mail.about("Pond"))
                .saying("Lovely.\n\nOn Mon, 1 Jan 2024, Ann <ann@example.org> wrote:\n> A heron! A heron!"));
        server.mirror(imap);

        assertThat(server.found("heron")).hasSize(4).endsWith("own", "quoted");
    }

    @Test
    void anEmailRanksAboveAReplyThatQuotesItBetweenItsOwnLines() throws IOException {
        Mail question =
                Mail.about("question").saying("A heron stood at the pond for an hour this morning, and then flew off.");
        imap.deliver(question);
        imap.deliver(Mail.about("reply")
                .replyingTo(question)
                .saying("> A heron stood at the pond\n\nLovely.\n\n> then flew off\n\nA pity."));
        server.mirror(imap);

        assertThat(server.found("heron pond")).containsExactly("question", "reply");
        assertThat(server.found("\"pond lovely\"")).containsExactly("reply");
    }

    @Test
    @Tag("store")
    void aSentenceThatNamesTheSenderFavorsThemOverThoseWhoMentionThem() throws IOException {
        imap.deliver(Mail.about("Tiles")
                .from("Cy Young <young@example.net>")
                .saying("The roof needs a few more of the green ones."));
        imap.deliver(Mail.about("Cy").saying("Cy, the roof! Cy is right."));
        server.mirror(imap);

        assertThat(server.found("What did Cy say about the roof?")).containsExactly("Tiles", "Cy");
        assertThat(server.found("Cy roof")).containsExactly("Cy", "Tiles");
    }

    @Test
    void aTypoIsMendedOnlyWhereLittleMatchesAndFromMailInScope() throws IOException {
        imap.deliver(Mail.about("booking").saying("The restaurant is booked, order 48213. Bring the form."));
        imap.deliver(Mail.about("farm"));
        imap.deliver(Mail.about("Oncologist"), "Private");
        server.mirror(imap);

        assertThat(server.found("resturant")).containsExactly("booking");
        assertThat(server.search("resturant").warnings()).containsExactly("resturant was also searched as restaurant.");
        assertThat(server.found("farm")).containsExactly("farm");
        assertThat(List.of("48214", "xqzvk resturant", "\"resturant\""))
                .flatMap(server::found)
                .isEmpty();
        assertThat(server.count("resturant").total()).isZero();
        EmailSearch.Found inTheInbox = server.call(
                EmailSearch.class,
                emailSearch -> emailSearch.search(
                        "oncologyst", TestServer.filters("{folders: [INBOX]}"), EmailSearch.Mode.LEXICAL, 5, null));
        assertThat(inTheInbox.warnings()).isEmpty();
        assertThat(inTheInbox.hint()).isNotNull();
    }

    @Test
    void aPossessiveKeepsItsWholeName() throws IOException {
        imap.deliver(Mail.about("name").saying("Ask Cy O'Brien."));
        imap.deliver(Mail.about("clock").saying("At ten o'clock."));
        server.mirror(imap);

        assertThat(server.found("O'Brien's")).containsExactly("name");
    }
}
