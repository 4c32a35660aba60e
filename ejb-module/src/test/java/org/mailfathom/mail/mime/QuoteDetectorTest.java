package org.mailfathom.mail.mime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mailfathom.mail.mime.MimeTestMails.htmlBody;
import static org.mailfathom.mail.mime.MimeTestMails.parse;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class QuoteDetectorTest {
    private static MailBody reply(String text) {
        return parse("Subject: Re: Lunch\r\n\r\n" + text).body();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "On Tue, 15 Jul 2025 at 10:00, Bo <bo@example.org> wrote:\n> Lunch?",
                "On Tue, Jul 15, 2025 at 10:00 AM Bo Longname <\nbo@example.org> wrote:\n\n> Lunch?",
                "On Tue, Jul 15, 2025 at 10:00 AM Bo Longname <bo@example.org>\nwrote:\n> Lunch?",
                "> On 15 Jul 2025, at 10:00, Bo <bo@example.org> wrote:\n>\n> Lunch?",
                "Am 15.07.25 um 10:00 schrieb Bo:\n> Essen?",
                "Le 15 juil. 2025 à 10:00, Bo a écrit\u00A0:\n> Déjeuner ?",
                "El mar, 15 jul 2025 a las 10:00, Bo escribió:\n> ¿Comemos?",
                "вт, 15 июл. 2025 г. в 10:00, Bo <bo@example.org>:\n> Обед?",
                "Bo <bo@example.org> 于2025年7月15日周二 10:00写道：\n> 午饭？",
                "On Tuesday, July 15, 2025, 10:00 AM, Bo <bo@example.org> wrote:\n\nLunch?",
                "-----Original Message-----\nFrom: Bo\nSent: Tuesday\n\nLunch?",
                "________________________________\nFrom: Bo\nSent: Tuesday\nTo: Ann\nSubject: Lunch\n\nLunch?",
                "Von: Bo\nGesendet: Dienstag\nAn: Ann\nBetreff: Essen\n\nEssen?",
                "Date: Tuesday\nSubject: Lunch\nFrom: bo@example.org\nTo: ann@example.org\n\nLunch?",
                "-- \nAnn Lee\nExample Ltd",
                "Sent from my iPhone",
                "-- \nAnn\n\nBo wrote:\n> Lunch?",
                "Bo wrote:\n> Lunch?\n\n-- \nAnn\n__________\nFood mailing list\nhttps://example.org/listinfo/food"
            })
    void trailingHistoryAndSignaturesAreFolded(String tail) {
        MailBody body = reply("Yes, at noon.\n\n" + tail);
        assertThat(body.ownText()).isEqualTo("Yes, at noon.");
        assertThat(body.text()).endsWith(tail);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "<div class=gmail_signature>Ann Lee<br>Example Ltd</div><br><div class=gmail_quote><div>On Tue, 15 Jul 2025, Bo wrote:</div><blockquote>Lunch?</blockquote></div>",
                "<hr><div id=divRplyFwdMsg><b>From:</b> Bo<br><b>Sent:</b> Tuesday<br><b>To:</b> Ann</div><div>Lunch?</div>",
                "<div class=yahoo_quoted><div>On Tuesday, 15 July 2025, Bo wrote:</div><div>Lunch?</div></div>",
                "<blockquote type=cite>On 15 Jul 2025, at 10:00, Bo wrote:<br><br></blockquote><blockquote type=cite>Lunch?</blockquote>",
                "<div>-- <br>Ann Lee</div>"
            })
    void trailingHistoryAndSignaturesAreFoldedInHtml(String tail) {
        assertThat(htmlBody("<div>Yes, at noon.</div>" + tail).ownText()).isEqualTo("Yes, at noon.");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Bo wrote:\n> Lunch?\nYes.\n> Where?\nHere.",
                "Hi.\n\nBo wrote:\n> Lunch?\n\nYes.",
                "Bo wrote:\n> Lunch?",
                "Hi.\n\n-----Original Message-----\nFrom: Bo\n\n> Lunch?\nYes.",
                "My answers are inline.\n\n-----Original Message-----\nFrom: Bo\n\nLunch? [Ann] Yes.",
                "Look.\n\n---------- Forwarded message ---------\nFrom: Bo <bo@example.org>\nDate: Tuesday\nSubject: Lunch\n\nLunch?",
                "Look.\n\nBegin forwarded message:\n\n> From: Bo\n> Lunch?",
                "Look.\n\n> Begin forwarded message:\n>\n> From: Bo\n> Lunch?",
                "Run this:\n> make install",
                "Your trip\nFrom: Oslo\nTo: Rome\nDate: Tuesday\nSeat 4",
                "Yes.\n-- \nAnn\n\nP.S. Bring cash.",
                "Yes.\nSent from my desk, the parcel should reach you on Friday."
            })
    void theSendersOwnWordsAreNeverFolded(String text) {
        assertThat(reply(text).folded()).isEmpty();
    }

    @Test
    void anInlineReplyKeepsTheQuotesThatItAnswers() {
        assertThat(reply("> Lunch?\nYes.\n\n> Regards\n> Bo").ownText()).isEqualTo("> Lunch?\nYes.");
    }

    @Test
    void aLineJustAboveTheAttributionIsNotPartOfIt() {
        assertThat(reply("On my way\nOn Tue, 15 Jul 2025, Bo wrote:\n> Lunch?").ownText())
                .isEqualTo("On my way");
        assertThat(reply("Hi\n10:30 works for me\nBo wrote:\n> Lunch?").ownText())
                .isEqualTo("Hi\n10:30 works for me");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "I cannot come on Tuesday.<br>Kim Lee<br>Example Ltd.",
                "-- <br>I cannot come on Tuesday<br><br>Best regards,<br>Kim Lee",
                "Kim Lee<br>Example Ltd<br>PPPS: I cannot come on Tuesday",
                "Tuesday<br>Kim Lee",
                "Tuesday works<br>Kim Lee",
                "Tuesday 14:00<br>Kim Lee",
                "Tuesdayは行けません。<br>Kim Lee"
            })
    void wordsTypedIntoTheSignatureElementStay(String element) {
        assertThat(signed(element)).contains("Tuesday");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Kim",
                "Best regards,<br>Kim Lee<br>Head of sales and marketing<br>Example Co., Ltd.<br>1 High St.<br>m: +1 555 0100 | example.net",
                "-- <br>Example Ltd<br>This email is confidential and may be privileged."
            })
    void aSignatureElementWithNothingTypedIntoItFolds(String element) {
        assertThat(signed(element)).isEqualTo("Got it.");
    }

    private static String signed(String element) {
        return parse("From: Kim Lee <kl@example.net>\r\n"
                        + MimeTestMails.html("Got it.<div class=gmail_signature>" + element + "</div>"))
                .body()
                .ownText();
    }

    @Test
    void aSentenceTypedBelowTheHyphensStays() {
        assertThat(reply("Got it.\n-- \nAnd bring the keys.\nAnn").folded()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"FW: Lunch", "EXTERNAL: FW: Lunch", "[EXT] ΠΡΘ: Lunch", "Where to eat"})
    void anOutlookForwardIsNotHistory(String subject) {
        assertThat(parse("Subject: " + subject + "\r\n\r\nLook.\n\nFrom: Bo\nSent: Tuesday\nTo: Ann\n\nLunch?")
                        .body()
                        .folded())
                .isEmpty();
    }

    @Test
    void aLongStretchAfterTwoHyphensIsNoSignature() {
        assertThat(reply("Notes\n-- \n" + "One more point.\n".repeat(30)).folded())
                .isEmpty();
    }

    @Test
    void aClosingCitationInANewMailStays() {
        assertThat(htmlBody("<p>Our motto<blockquote>Eat well.</blockquote>").folded())
                .isEmpty();
    }
}
