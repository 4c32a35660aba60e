package org.mailfathom.mail.mime.html;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mailfathom.mail.mime.MimeTestMails.htmlBody;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class HtmlProperties {
    private static final int SIZE = 5;

    @Property(tries = 300, seed = "1")
    void eachCellStandsUnderItsHeadingInEachRowThatItSpans(@ForAll long seed) {
        var random = new Random(seed);
        var markup = new StringBuilder("<table><tr>" + "<th>h".repeat(SIZE));
        String[][] expected = new String[SIZE][SIZE];
        for (int row = 0; row < SIZE; row++) {
            expected[row][0] = "r" + row;
            markup.append("<tr><td>r").append(row);
            for (int column = 1; column < SIZE; column++) {
                if (expected[row][column] == null) {
                    int width = column + 1 < SIZE && expected[row][column + 1] == null ? 1 + random.nextInt(2) : 1;
                    int height = 1 + random.nextInt(SIZE - row);
                    String text = random.nextBoolean() ? "c" + row + column : "";
                    markup.append("<td colspan=%d rowspan=%d>%s".formatted(width, height, text));
                    for (int below = row; below < row + height; below++) {
                        Arrays.fill(expected[below], column, column + width, "-");
                        expected[below][column] = text.isEmpty() ? "-" : text;
                    }
                }
            }
        }
        assertThat(htmlBody(markup.toString()).text().lines().skip(1).toList())
                .isEqualTo(Arrays.stream(expected)
                        .map(cells -> String.join(" | ", cells))
                        .toList());
    }

    @Property(tries = 1_000, seed = "1")
    void brokenStylesNeitherFailNorUndoAnImportantOne(@ForAll("css") String css) {
        String body = "<ol><li><p style='" + css + "'>a<b>b</b><table><tr><td>c<td>d</table></ol>";
        assertThat(htmlBody("<style>" + css + "</style>" + body + "<i style='display:none!important'>secret")
                        .text())
                .doesNotContain("secret");
    }

    @Provide
    Arbitrary<String> css() {
        List<String> names = Arrays.stream(CssProperty.values())
                .map(property -> property.name().replace('_', '-'))
                .toList();
        Arbitrary<String> name = Arbitraries.oneOf(
                Arbitraries.of(names),
                Arbitraries.of("content", "font", "margin", "background", "animation", "list-style", "--a"));
        Arbitrary<String> term = Arbitraries.of(
                "0",
                "-1",
                "2em",
                "50%",
                "1s",
                "a",
                "none",
                "inherit",
                "grid",
                "flex",
                "#fff",
                "\"s\"",
                "\"",
                ",",
                "/",
                "(",
                ")",
                "{",
                "}",
                "\\",
                "/*",
                "!important",
                "var(--a)",
                "calc(1/0)",
                "min()",
                "rgb(0,0)",
                "rect(0)",
                "scale()",
                "counter(a)",
                "counters(a,0)",
                "counter()",
                "attr(a)",
                "repeat(a,1)",
                "inset()",
                "opacity()",
                "url(",
                "99999999999");
        Arbitrary<String> declaration = name.flatMap(
                property -> term.list().ofMaxSize(3).map(terms -> property + ":" + String.join(" ", terms) + ";"));
        Arbitrary<String> opening = Arbitraries.of(
                "*{",
                "p{",
                "li:before{",
                "li::after{content:",
                "@media (width){*{",
                "@media (min-width:a){",
                "@keyframes a{to{",
                ":has(+b){",
                ":nth-child(n){",
                "&{",
                "[a]{",
                "}",
                "}}");
        return Arbitraries.oneOf(declaration, declaration, opening)
                .list()
                .ofMaxSize(12)
                .map(pieces -> String.join("", pieces));
    }
}
