package org.mailfathom.mail.mime.html;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mailfathom.mail.mime.MimeTestMails.htmlBody;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** In the expected texts, ¶ is the end of a line. */
class HtmlLayoutTest {
    @ParameterizedTest
    @CsvSource(delimiter = '→', quoteCharacter = '`', textBlock = """
            <table><tr><td>A<td>B<td>C<tr><td>&nbsp;<td><p> </p><td>45</table> → A | B | C¶- | - | 45
            <table><tr><td><td>Mon<td>Tue<tr><td>Ida<td><td>x</table> → - | Mon | Tue¶Ida | - | x
            <table><tr><td>A<td>B<td>C<tr><td colspan=2>Total<td>45<tr><td>x<td>y</table> → A | B | C¶Total | - | 45¶x | y | -
            <table><tr><th rowspan=2>Who<th colspan=2>Q1<tr><th>In<th>Out<tr><td>Ida<td>1<td>2</table> → Who | Q1 | Q1¶Who | In | Out¶Ida | 1 | 2
            <table><tr><td>a<td rowspan=0>b<td>c<tr><td>d<td>e<tr><td>f<td>g</table> → a | b | c¶d | b | e¶f | b | g
            <table><tr><td rowspan=3>Mon<tr><td>early<td>Ida<tr><td>late<td>Jon</table> → Mon | - | -¶Mon | early | Ida¶Mon | late | Jon
            <table><tr><td>a<td rowspan=2 colspan=2>b<td>c<tr><td>d<td>e<tr><td>1<td>2<td>3<td>4</table> → a | b | - | c¶d | b | - | e¶1 | 2 | 3 | 4
            <table><thead><tr><td rowspan=9>A<td>B<tfoot><tr><td>Sum<td>3<tbody><tr><td>x<td>3</table> → A | B¶x | 3¶Sum | 3
            <table><tr><td width=9><td>A<td width=9><td>B<tr><td><td>x<td><td>y</table> → A | B¶x | y
            <table><tr><td>A<td colspan=2>B<tr><td>x<td><td>y</table> → A | B¶x | y
            <table><tr><td colspan=2>Title<tr><td>A<td>B<tr><td><td>y</table> → Title¶¶A | B¶- | y
            <table role=presentation><tr><td>A<td>B<td>C<tr><td>x<td><td>z</table> → A | B | C¶x | - | z
            <table><tr><td>A<td hidden>X<td>B<tr><td style="visibility:hidden">x<td hidden>x<td>y</table> → A | B¶- | y
            <table><tr><td>A<td>B<tr><td>a|b<td>one<br>two<br>three</table> → A | B¶a\\|b | one two three
            <table><tr><th>A<th>B<tr><td><ol type=a><li>x<li>y</ol><td><table><tr><td>1<td>2</table></table> → A | B¶a. x b. y | 1, 2
            <table><tr><th>Plan<th>Mail<th>Chat<tr><td>Free<td><img src=tick.png><td></table> → Plan | Mail | Chat¶Free | [picture] | -
            <table><tr><td>Plan<td>Mail<td><img src=gap.gif><td>Chat<tr><td>Free<td><img src=tick.png><td><img src=gap.gif><td></table> → Plan | Mail | Chat¶Free | [picture] | -
            <table><tr><td>Who<td>Mon<td>Tue<tr><td>Ida<td><input type=checkbox><td><input type=CHECKBOX checked></table> → Who | Mon | Tue¶Ida | ☐ | ☑
            <table><tr><td><table><tr><td>A<td>B<tr><td><td>y</table><td></table> → A | B¶- | y
            <table><tr><td>A<td>B<td>C</table><table><tr><td>x<td><td>z</table> → A | B | C¶¶x | - | z
            <style>.r{display:table-row}.r>*{display:table-cell}</style><div class=r><b>A</b><b>B</b></div><div class=r><i></i><i>y</i></div> → A | B¶- | y
            <style>p{display:flex}</style><p><b>A</b><b>B</b><b>C</b><p><i>x</i><i></i><i>z</i> → A | B | C¶¶x | - | z
            <div style="display:grid;grid-template-columns:2fr repeat(2,1fr)"><b>A</b><b>B</b><b>C</b><i>x</i><i></i><i>z</i></div> → A | B | C¶x | - | z
            <style>@media (max-width:480px){td{display:block}td:before{content:attr(title)}}</style><table><tr><td>A<td>B<tr><td title=A><td title=B>y</table> → A | B¶- | y
            """)
    void cellsStayInTheirColumns(String markup, String text) {
        assertReads(markup, text);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '→', quoteCharacter = '`', textBlock = """
            <style>.c span{display:block}</style><p class=c><span>one</span><span>two</span> → one¶two
            <div style="display:flex"><span>one</span><span>two</span></div> → one two
            <div style="display:flex">one<b>two</b></div> → one two
            <div style="display:flex;flex-direction:column"><span>one</span><span>two</span></div> → one¶two
            <span style="display:inline-flex"><i>one</i><i>two</i></span> → one two
            <div style="display:grid"><span>one</span><span>two</span></div> → one¶two
            <style>b{margin-right:.5em}</style><b>one</b>two → one two
            (<code style="padding:0 4px">one</code>)<i style="padding-left:8px">two</i> → (one) two
            <span style="display:inline-block;width:9em">one</span>two<span style="float:right">three</span> → one two three
            <dl><dt style="display:inline">one<dd style="display:inline">two</dl> → one two
            <ruby>漢字<rp>(<rt>かんじ<rp>)</ruby> → 漢字(かんじ)
            one<img src=spacer.gif width=20>two → one two
            <style>b+b::before{content:" / "}</style><b>one</b><b>two</b> → one / two
            <style>div{display:inline}</style><div>Wal</div><div>nut</div> → Walnut
            <i style="display:inline-block">Wal</i><i style="padding:0 1px">nut</i> → Walnut
            <span style="float:left;font-size:3em">W</span>alnut → Walnut
            <style>span{display:block}.a{display:inline}</style>Wal<span class=a>nut</span> → Walnut
            <style>p{margin:0}</style><p>one<p>two → one¶two
            <style>.old{text-decoration:line-through}</style><span class=old>20</span> 10 → ~~20~~ 10
            <style>p{white-space:pre-wrap}</style><p>one&#10;two → one¶two
            """)
    void wordsPartWhereTheyAreDrawnApart(String markup, String text) {
        assertReads(markup, text);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '→', quoteCharacter = '`', textBlock = """
            <ol type=A start=26><li>x<li>y</ol> → Z. x¶AA. y
            <ol type=i start=" 3rd"><li>x<li>y<li value=49 type=I>z</ol> → iii. x¶iv. y¶XLIX. z
            <ol reversed><li>x<li hidden>h<li>y</ol> → 2. x¶1. y
            <ol type=a start=0><li>x<li>y</ol> → 0. x¶a. y
            <ol type=i style="list-style:inside upper-alpha"><li>x</ol> → A. x
            <style>ol ol{list-style-type:lower-alpha}</style><ol><li>x<ol><li>y</ol><li><ol><li>z</ol></ol> → 1. x¶   a. y¶2. a. z
            <style>li{list-style-type:lower-greek}</style><ul><li>x<li>y</ul> → α. x¶β. y
            <ol style="list-style-type:hebrew"><li>x<li style="list-style:arabic-indic">y<li style="list-style:cjk-ideographic">z</ol> → א. x¶٢. y¶三. z
            <ol><li style="list-style:none">x<li style="list-style:decimal-leading-zero">y<li style="list-style:'✓ '">z</ol> → x¶02. y¶✓ z
            <style>li::marker{content:"(" counter(list-item,lower-alpha) ") "}</style><ol><li>x<li>y</ol> → (a) x¶(b) y
            <style>::marker{color:red}</style><ol type=a><li>x</ol> → a. x
            <ol style="list-style:disc"><li>x</ol> → - x
            <div style="list-style:lower-roman"><b style="display:list-item">x</b><b style="display:list-item">y</b></div> → i. x¶ii. y
            <style>ol{list-style:none;counter-reset:n}li:before{counter-increment:n;content:"(" counter(n,lower-alpha) ") "}</style><ol><li>x<li>y</ol> → (a) x¶(b) y
            <style>ol{counter-reset:n}li{display:block;counter-increment:n}li:before{content:counters(n,".") " "}</style><ol><li>x<ol><li>y</ol><li>z</ol> → 1 x¶1.1 y¶2 z
            """)
    void listsKeepTheirLettersAndNumbers(String markup, String text) {
        assertReads(markup, text);
    }

    @Test
    void aLongCellOfARuledTableStaysInItsColumn() {
        assertReads(
                "<table border=1><tr><td>Task<td>Who<td>Notes<tr><td>Roof<td><td>" + "<p>Call again".repeat(20),
                "Task | Who | Notes¶Roof | - |" + " Call again".repeat(20));
    }

    @Test
    void theParagraphsThatWordDrawsAsAListReadAsOne() {
        String item = """
                <p class=MsoListParagraph style='text-indent:-.25in;mso-list:l0 level%d lfo1'><![if !supportLists]>\
                <span style='mso-list:Ignore'>%s<span style='font:7.0pt "Times New Roman"'>&nbsp;&nbsp; </span></span>\
                <![endif]>%s<o:p></o:p></p>""";
        assertReads(
                item.formatted(1, "a)", "Paint it")
                        + item.formatted(2, "§", "Green")
                        + item.formatted(1, "b)", "Sell it"),
                "a) Paint it¶  - Green¶b) Sell it");
    }

    @Test
    void sanitizedHtmlKeepsWordsApartAndListsLettered() {
        assertThat(HtmlSanitizer.sanitize(
                        "<style>b{display:block}ol{list-style:lower-alpha}</style><b>one</b><b>two</b><ol reversed='do this'><li type='do this'>x</ol>",
                        new HtmlBudget()))
                .isEqualTo("<b> one </b><b> two </b><ol reversed type=\"a\"><li>x</li></ol>");
    }

    private static void assertReads(String markup, String text) {
        assertThat(htmlBody(markup).text()).isEqualTo(text.replace('¶', '\n'));
    }
}
