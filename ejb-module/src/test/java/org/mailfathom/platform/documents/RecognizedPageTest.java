package org.mailfathom.platform.documents;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import java.util.List;
import org.junit.jupiter.api.Test;

class RecognizedPageTest {
    @Test
    void aDoubtfulNameStaysInAGoodLineAndALineOfNoiseGoes() {
        RecognizedPage page = read("Invoice:96 from:95 Zbigniew:40", "ee:30 Ss:12 ~:50", "aa:10 Total:91 oi:5");

        assertThat(page.text()).isEqualTo("Invoice from Zbigniew\nTotal");
    }

    @Test
    void whatLooksLikeLettersInAPhotoIsNoText() {
        assertThat(read("eee:95 a:90 Sa:85", "the:88 Rae:40 ores:33 Se:60").text())
                .isEmpty();
        assertThat(read().isConvincing()).isFalse();
    }

    @Test
    void oneWordAloneIsTextAndSoAreIdeographs() {
        assertThat(read("Zebrafish:93").isConvincing()).isTrue();
        assertThat(read("请:93 付款:95 谢谢:91").isConvincing()).isTrue();
    }

    /** Each word is followed by its confidence. */
    private static RecognizedPage read(String... lines) {
        var table = new StringBuilder("1\t1\t0\t0\t0\t0\t0\t0\t9\t9\t-1\t\n");
        for (int line = 0; line < lines.length; line++) {
            for (String word : Splitter.on(' ').split(lines[line])) {
                List<String> parts = Splitter.on(':').splitToList(word);
                table.append(
                        "5\t1\t1\t1\t%d\t1\t0\t0\t9\t9\t%s\t%s\n".formatted(line, parts.getLast(), parts.getFirst()));
            }
        }
        return RecognizedPage.ofTable(table.toString());
    }
}
