package org.mailfathom.platform.models.subwords;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.mailfathom.platform.core.ClasspathText;
import org.mailfathom.platform.core.Json;

class SubwordTokenizerTest {
    private static final String UNIGRAM = """
            {"added_tokens": [{"content": "<s>", "special": true}, {"content": "</s>", "special": true}],
             "normalizer": {"type": "Sequence", "normalizers": [
               {"type": "NFKC"}, {"type": "Replace", "pattern": {"Regex": " {2,}"}, "content": " "}]},
             "pre_tokenizer": {"type": "Metaspace", "replacement": "▁", "prepend_scheme": "always"},
             "post_processor": {"type": "RobertaProcessing", "cls": ["<s>", 0], "sep": ["</s>", 1]},
             "model": {"type": "Unigram", "unk_id": 2, "vocab": [
               ["<s>", 0], ["</s>", 0], ["<unk>", 0], ["▁", -2], ["▁до", -3], ["говор", -3], ["▁дого", -5], ["вор", -4], ["s", -4], ["😀", -6]]}}""";

    @Test
    void textIsSplitAsBertDoesIt() throws IOException {
        var pieces = tokenizer(bundled());

        assertThat(pieces.of("Héllo, WORLD! unaffable 😀", 20))
                .containsExactly(101, 7592, 1010, 2088, 999, 14477, 20961, 3468, 100, 102);
        assertThat(pieces.of("hello ".repeat(9), 4)).containsExactly(101, 7592, 7592, 102);
    }

    @Test
    void aCasedModelKeepsCapitalsAndAccents() throws IOException {
        var pieces = tokenizer(bundled().replaceFirst("\"lowercase\": ?true", "\"lowercase\": false"));

        assertThat(pieces.of("hello Hello héllo", 9)).containsExactly(101, 7592, 100, 100, 102);
    }

    @Test
    void unigramTakesTheLikeliestSplitAndNotTheLongestPiece() throws IOException {
        var pieces = tokenizer(UNIGRAM);

        assertThat(pieces.of("договор   ｓ😀", 20)).containsExactly(0, 4, 5, 3, 8, 9, 1);
        assertThat(pieces.of("日本語s", 20)).containsExactly(0, 3, 2, 8, 1);
        assertThat(pieces.of("", 20)).containsExactly(0, 1);
    }

    @Test
    void aSpecialTokensNameStaysText() throws IOException {
        assertThat(tokenizer(UNIGRAM).of("</s>", 20)).containsExactly(0, 3, 2, 8, 2, 1);
    }

    /** SentencePiece compiled the file from four rules: ﬁ to fi, a line feed to a space, e to E, and e with a combining acute to é. */
    @Test
    void theLongestCompiledRuleIsTaken() {
        var rules = new CharacterMap(
                ClasspathText.of(SubwordTokenizerTest.class, "charsmap.txt").strip());

        assertThat(rules.apply("ﬁne\ncafe\u0301 \0ж😀")).isEqualTo("finE café \0ж😀");
    }

    @ParameterizedTest
    @CsvSource({"Unigram, BPE", "Metaspace, ByteLevel", "NFKC, Nmt", "RobertaProcessing, Other"})
    void aStepThatIsNotSupportedIsNamed(String supported, String other) {
        assertThatThrownBy(() -> tokenizer(UNIGRAM.replace(supported, other)))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContainingAll("tokenizer.json", other);
    }

    @Property(tries = 200, seed = "7")
    void anyTextGivesKnownIdsWithinTheLimit(@ForAll String text) throws IOException {
        long[] ids = tokenizer(UNIGRAM).of(text, 12);

        assertThat(ids).hasSizeBetween(2, 12).startsWith(0).endsWith(1);
        assertThat(LongStream.of(ids).skip(1).limit(ids.length - 2L)).allMatch(id -> id >= 2 && id <= 9);
    }

    private static String bundled() {
        return ClasspathText.of(SubwordTokenizerTest.class, "/all-minilm-l6-v2-q-tokenizer.json");
    }

    private static SubwordTokenizer tokenizer(String json) throws IOException {
        return new SubwordTokenizer(Json.MAPPER.readTree(json));
    }
}
