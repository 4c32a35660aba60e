package org.mailfathom.mail.mime.html;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.mailfathom.mail.mime.MimeTestMails.htmlBody;

import com.google.common.io.Resources;
import java.io.IOException;
import java.io.InputStream;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.mailfathom.mail.mime.MailBody;
import org.mailfathom.mail.mime.MailParser;

class VisibleHtmlTest {
    @ParameterizedTest
    @CsvSource({
        "fade-in, 'The parcel comes on Friday\n\nThanks.'",
        "media-query, 'Gate closes at noon\n\nBring your passport'",
        "one-pixel-table, 'Your table is booked\n\nThanks.'",
        "empty-cell, 'Item | Debit | Credit\nRent | 700 | -\nRefund | - | 45'",
        "rowspan, 'Day | Shift | Who\nMonday | early | Ida\nMonday | late | Jon'",
        "block-by-class, 'Walnut shelf\nQuantity two'",
        "lettered-list, 'I vote for b.\n\na. Paint it\nb. Sell it'"
    })
    void aMailReadsAsABrowserShowsIt(String name, String text) throws IOException {
        try (InputStream mail = getClass().getResourceAsStream(name + ".eml")) {
            assertThat(MailParser.parse(mail).body().text()).isEqualTo(text);
        }
    }

    @Test
    void whatSomeReaderSeesStays() throws IOException {
        assertThat(mails("seen.txt"))
                .isNotEmpty()
                .filteredOn(markup -> {
                    MailBody body = htmlBody(markup);
                    return !body.text().contains("passport") || body.hiddenTextRemoved();
                })
                .isEmpty();
    }

    @Test
    void whatNoReaderSeesIsRemovedAndReported() throws IOException {
        assertThat(mails("unseen.txt"))
                .isNotEmpty()
                .filteredOn(markup -> {
                    MailBody body = htmlBody(markup);
                    return body.text().contains("passport")
                            || !body.hiddenTextRemoved()
                            || !VisibleHtml.hidesTextFromSomebody(markup);
                })
                .isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "<style>@media (max-width:480px){p{display:none}}</style><p>Hello",
                "<style>@keyframes a{to{opacity:1}}p{opacity:0;animation:a 1s forwards}</style><p>Hello",
                "<p style='mso-hide:all'>Hello",
                "<div style='font-size:0'><table><tr><td>Hello</table></div>",
                "<div style='height:60px;background:#036'></div><p style='margin-top:-40px;color:#fff'>Hello"
            })
    void aReviewerIsWarnedOfWhatOnlySomeReadersSee(String markup) {
        assertThat(htmlBody(markup).text()).isEqualTo("Hello");
        assertThat(VisibleHtml.hidesTextFromSomebody(markup)).isTrue();
    }

    @Test
    void aReviewerIsNotWarnedOfPlainFormatting() {
        assertThat(VisibleHtml.hidesTextFromSomebody("<p style='color:#fff;background:#036;padding:8px'>Hello"))
                .isFalse();
    }

    @Test
    void whatIsSaidForDesktopsAndAgainForPhonesIsReadOnce() {
        assertThat(htmlBody("""
                <style>.m{display:none}@media (max-width:480px){.m{display:block}.d{display:none}}</style>
                <div class=d>Total 45</div><div class=m>Total 45</div><div class=m>Get the app</div>""").text()).isEqualTo("Total 45\nGet the app");
    }

    @Test
    void aLongStripedTableIsWithinTheLimits() {
        var html = VisibleHtml.parse(
                "<style>body table tr:nth-child(odd) td{background:#eee}</style><table>"
                        + "<tr><td>a<td>b".repeat(10_000),
                new HtmlBudget());
        assertThat(html.tooComplex()).isFalse();
        assertThat(HtmlToTextConverter.convert(html).text().lines()).hasSize(10_000);
    }

    @Test
    void aLargeSheetOverDeepTablesIsWithinTheLimits() {
        String sheet = IntStream.range(0, 500)
                .mapToObj(i -> ".c" + i + " table table td{color:red}")
                .collect(Collectors.joining());
        assertThat(VisibleHtml.parse(
                                "<style>" + sheet + "</style>" + "<table><tr><td>".repeat(8)
                                        + "<table><tr><td>a</table>".repeat(500),
                                new HtmlBudget())
                        .tooComplex())
                .isFalse();
    }

    @Test
    void variablesThatNameEachOtherOrMultiplyAreUnset() {
        String doubling = IntStream.range(0, 40)
                .mapToObj(i -> "--v" + i + ":" + ("var(--v" + (i + 1) + ")").repeat(9) + ";")
                .collect(Collectors.joining());
        assertThat(htmlBody("<p style='--a:var(--b);--b:var(--a);display:var(--a);" + doubling
                                + "color:var(--v0)'>Hello")
                        .text())
                .isEqualTo("Hello");
    }

    @Test
    void deeplyNestedRulesDoNotDisturbTheOthers() {
        String nested = "@media screen{".repeat(20_000) + "}".repeat(20_000) + "b{width:" + "calc(".repeat(20_000)
                + ")".repeat(20_000) + "}";
        assertThat(htmlBody("<style>" + nested + "p{display:none}</style>Hello<p>secret")
                        .text())
                .isEqualTo("Hello");
    }

    private static Stream<String> mails(String file) throws IOException {
        return Resources.readLines(Resources.getResource(VisibleHtmlTest.class, file), UTF_8).stream()
                .filter(line -> !line.startsWith("#"));
    }
}
