package org.mailfathom.mail.mime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mailfathom.mail.mime.MimeTestMails.html;
import static org.mailfathom.mail.mime.MimeTestMails.multipart;
import static org.mailfathom.mail.mime.MimeTestMails.parse;
import static org.mailfathom.mail.mime.MimeTestMails.stream;

import java.io.IOException;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HtmlLimitsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '→', quoteCharacter = '`', textBlock = """
            <style>b{%s}</style> → top:@#;
            <style>@media print{b{%s}}</style> → top:@#;
            <style>%s</style> → .c#{top:0}
            <b style='%s'></b> → top:@#;
            <b style='%s'></b> → \\(#:0;
            """)
    void thePartsOfAMailShareItsLimitOnStyles(String around, String piece) throws IOException {
        assertOnlyTheFirstIsRead(html(sheetOf(49_900) + "one"), html(around.formatted(numbered(piece, 200)) + "two"));
    }

    @Test
    void thePartsOfAMailShareItsLimitOnMarkup() throws IOException {
        String markup = "<b a b c d e f g h i></b>".repeat(12_000);
        assertOnlyTheFirstIsRead(html(markup + "one"), html(markup + "two"));
    }

    private static void assertOnlyTheFirstIsRead(String first, String second) throws IOException {
        assertThat(parse(second).body().text()).isEqualTo("two");

        String both = multipart("mixed", first, second);
        ParsedMail mail = parse(both);
        assertThat(mail.body().text()).isEqualTo("one");
        assertThat(mail.limitations()).containsExactly(ParseLimitation.TOO_COMPLEX);
        assertThat(MailParser.sanitizedHtml(stream(both)).orElseThrow())
                .contains("one")
                .doesNotContain("two");
    }

    @Test
    void aPartWithoutStylesIsReadAfterOneWithTooMany() {
        ParsedMail mail = parse(multipart("mixed", html(sheetOf(60_000) + "one"), html("two")));
        assertThat(mail.body().text()).isEqualTo("two");
        assertThat(mail.limitations()).containsExactly(ParseLimitation.TOO_COMPLEX);
    }

    @Test
    void theManyPartsBetweenAttachmentsAreAllRead() {
        String part = html("<style>" + numbered(".c#{top:#px}", 40) + "</style><p style='color:red'>Hello");
        ParsedMail mail = parse(
                multipart("mixed", IntStream.range(0, 300).mapToObj(i -> part).toArray(String[]::new)));
        assertThat(mail.body().text().lines().filter("Hello"::equals)).hasSize(300);
        assertThat(mail.limitations()).isEmpty();
    }

    @Test
    void nestedRulesCountAsWhatTheyExpandTo() {
        String longParent = "a ".repeat(230) + "{" + numbered(".c#,", 10_000) + "b{top:0}}";
        String manyParents = numbered("#,", 1_000) + "b{" + "@media all{top:0}".repeat(1_000) + "}";
        for (String css : new String[] {longParent, manyParents}) {
            assertThat(parse(html("<style>" + css + "</style>Hello")).limitations())
                    .containsExactly(ParseLimitation.TOO_COMPLEX);
        }
    }

    private static String sheetOf(int selectors) {
        return "<style>@media print{" + "a,".repeat(selectors) + "b{top:0}}</style>";
    }

    private static String numbered(String piece, int count) {
        return IntStream.range(0, count)
                .mapToObj(i -> piece.replace("#", Integer.toString(i)))
                .collect(Collectors.joining());
    }
}
