package org.mailfathom.platform.documents;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.Charset;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TextDecoderTest {
    private static final String PROSE = "The meeting with the harbour trust is on Monday, and we bring the drawings. ";

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16", "x-UTF-16LE-BOM", "UTF-16LE", "windows-1252"})
    void aTextIsReadInTheCharsetThatItWasSavedIn(String charset) throws IOException {
        for (String text : List.of(
                "# Menü\r\n\r\nGrüße aus Köln",
                "It’s £5 – “fine”",
                PROSE + "café",
                PROSE.repeat(999) + "Un café à 2 €")) {
            assertThat(TextDecoder.decode(text.getBytes(Charset.forName(charset))))
                    .isEqualTo(text);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"Zoë;Bakker", "André;Mol"})
    void oneNameInAWesternTableIsEnoughToGoBy(String name) throws IOException {
        String text = "Voornaam;Achternaam;E-mailadres\r\n" + name + ";user0@example.com\r\n";

        assertThat(TextDecoder.decode(text.getBytes(Charset.forName("windows-1252"))))
                .isEqualTo(text);
    }

    @Test
    void aByteOrderMarkIsDropped() throws IOException {
        assertThat(TextDecoder.decode("\uFEFFplain".getBytes(UTF_8))).isEqualTo("plain");
        assertThat(TextDecoder.decode("\uFEFF".getBytes(UTF_8))).isEmpty();
        assertThat(TextDecoder.decode(new byte[0])).isEmpty();
    }

    @Property(tries = 500, seed = "1")
    void utf8IsNeverTakenForAnotherCharset(@ForAll("texts") String text) throws IOException {
        assertThat(TextDecoder.decode(text.getBytes(UTF_8))).isEqualTo(text);
    }

    @Test
    void noCharacterOfUtf8IsTooLittleToGoBy() throws IOException {
        for (int character = 1; character <= Character.MAX_CODE_POINT; character += character < 0x800 ? 1 : 997) {
            String text = Character.toString(character);
            if (Character.getType(character) != Character.SURROGATE) {
                assertThat(TextDecoder.decode(text.getBytes(UTF_8))).isEqualTo(text);
            }
        }
    }

    @Provide
    Arbitrary<String> texts() {
        return Arbitraries.of(
                        PROSE,
                        "a",
                        "1",
                        " ",
                        "\n",
                        "\r\n",
                        "\t",
                        "# ",
                        "é",
                        "ç",
                        "§",
                        "—",
                        "ж",
                        "日本",
                        "👍",
                        "e\u0301",
                        "Ã©",
                        "~{ab~}",
                        "<p>",
                        "<img alt=\"é\">",
                        "<meta charset=\"koi8-r\">",
                        "&amp;",
                        "\uFFFD")
                .list()
                .ofMaxSize(12)
                .map(parts -> String.join("", parts));
    }
}
