package org.mailfathom.mail.mime;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.mailfathom.mail.mime.MimeTestMails.htmlBody;
import static org.mailfathom.mail.mime.MimeTestMails.parse;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.Supplier;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class QuotedHistoryTest {
    private static final String QUESTIONS =
            "Hi Kim,\n\nIs Tuesday or the week after better?\nYes or no: shall I order chairs?\n\nThanks\nAnn";
    private static final String OUTLOOK =
            "________________________________\nFrom: Ann <ann@example.org>\nSent: Monday\nTo: Kim\nSubject: Visit\nImportance: High\n\n";
    private static final String GMAIL = "On Mon, 2 Mar 2026 at 09:00, Ann Berg <\nann@example.org> wrote:\n";
    private static final HeaderAddress KIM = new HeaderAddress("kim@example.net", "Kim Lee");

    private static MailBody shown(String history, String... had) {
        return shown(
                parse("Subject: Re: Visit\r\n\r\nHere you go.\n\n" + history).body(), had);
    }

    private static MailBody shown(MailBody body, String... had) {
        assertThat(body.ownText()).isEqualTo("Here you go.");
        var history = new QuotedHistory(body);
        List.of(had).forEach(history::compareWith);
        return history.unfolded(had.length == 0 ? Set.of("ann@example.org") : Set.of(), KIM);
    }

    private static String quoted(String text) {
        return GMAIL + text.replaceAll("(?m)^", "> ");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "\nNo",
                " Yes",
                " <--",
                " ???",
                " ←",
                "\nthe week after",
                " Tuesday or the week after",
                "\n✔",
                "\n好",
                "\nhttps://example.net/plan",
                "\nDate: 9 March"
            })
    void anAnswerIsShownWithItsQuestion(String answer) {
        String answered = QUESTIONS.replace("better?", "better?" + answer);

        assertThat(shown(OUTLOOK + answered, QUESTIONS).ownText()).contains("better?" + answer);
        assertThat(shown(quoted(answered), QUESTIONS).ownText()).contains("better?" + answer.replace("\n", "\n> "));
    }

    @Test
    void anAnswerInColourIsShown() {
        MailBody body = htmlBody("""
                <div>Here you go.</div><div>On Mon, 2 Mar 2026, Ann wrote:</div>
                <blockquote>Which colour is it? <font color=red>Moss green</font></blockquote>""");

        assertThat(shown(body, "Which colour is it?").ownText()).contains("Moss green");
    }

    @Test
    void whatClientsAndGatewaysDoToAQuoteIsNothingNew() {
        String original =
                "See the plan (https://example.org/plan) and write to bo@example.org.\n\n- One\n- Two\n\n[Logo]\nAnn Berg";
        String quote = """
                CAUTION: This email originated from outside of the organization. Do not click
                links or open attachments unless you recognize the sender.

                See the *plan*<https://links.example.net/?u=1> and write
                to bo@example.org<mailto:bo@example.org>.
                  *   One
                  *   Two
                [cid:image001.png@01D]
                Ann Berg

                This message is confidential and intended only for its addressee.""";

        assertThat(shown(OUTLOOK + quote, original).ownText()).isEqualTo("Here you go.");
        assertThat(shown(quoted("Lunch?"), "Hello.\nLunch?\nAnn").ownText()).isEqualTo("Here you go.");
    }

    @Test
    void onlyTheMailsThatTheReaderLacksAreShown() {
        String lee =
                "From: Lee <lee@example.com>\nSent: Sunday\nTo: Kim\nSubject: Roof\n\nThis message is confidential: the deposit is 900.\n\n";

        assertThat(shown(lee + OUTLOOK + QUESTIONS, QUESTIONS).ownText())
                .contains("From: Lee", "deposit")
                .doesNotContain("chairs");
        assertThat(shown(OUTLOOK + QUESTIONS + "\n\n" + lee, QUESTIONS).ownText())
                .isEqualTo("Here you go.\n\n[…]\n" + lee.strip());
    }

    @Test
    void aMarkedQuoteOfTheReadersOwnMailFoldsWithoutItsOriginalUnlessItLooksAnswered() {
        assertThat(shown(quoted("Shall we have lunch?\n\nThanks\nAnn")).ownText())
                .isEqualTo("Here you go.");
        assertThat(shown(OUTLOOK + "Pick a colour.\nMoss green").ownText()).contains("Moss green");
        assertThat(shown(quoted("Which colour? Moss green")).ownText()).contains("Moss green");
        assertThat(shown(quoted("Pick a colour. [KL] Moss green")).ownText()).contains("Moss green");
        assertThat(shown("Lee wrote:\n"
                                + quoted(quoted("Pick a colour.") + "\nMoss green")
                                        .substring(GMAIL.length()))
                        .ownText())
                .contains("Moss green");
    }

    @Test
    void aHistoryPastTheLimitIsShownWhole() {
        String text = "word ".repeat(QuotedHistory.MAX_LENGTH / 5);

        assertThat(shown(OUTLOOK + text, text).folded()).isEmpty();
    }

    @Property(tries = 300, seed = "22")
    void aRewrappedQuoteFoldsAndAnyWordTypedIntoItShows(@ForAll long seed) {
        var random = new Random(seed);
        List<String> words = new ArrayList<>(random.ints(1 + random.nextInt(120), 0, 40)
                .mapToObj(number -> "w" + number)
                .toList());
        String original = String.join(" ", words);
        Supplier<String> history = () -> {
            String wrapped = words.stream()
                    .map(word -> word + (random.nextInt(6) == 0 ? "\n" : " "))
                    .collect(joining());
            return random.nextBoolean() ? OUTLOOK + wrapped : quoted(wrapped);
        };
        assertThat(shown(history.get(), original).ownText()).isEqualTo("Here you go.");

        words.add(random.nextInt(words.size() + 1), "typed");
        assertThat(shown(history.get(), original).ownText()).contains("typed");
    }
}
