package org.mailfathom.platform.search.words;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JoinedNumberTest {
    @ParameterizedTest(name = "{0} in {1}")
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            DE89370400440532013000 | IBAN DE89 3704 0044 0532 0130 00 BIC COBADEFF
            de89 3704 0044 0532 0130 00 paid | IBAN:DE89370400440532013000.
            DE89370400440532013000 | 12 DE89\u00a03704\u202f0044 0532 0130 00 250 euros
            DE89370400440532013000 | DE 89 37040044 0532013000
            gb29 nwbk 6016 1331 9268 19 | GB29-NWBK-6016-1331-9268-19
            FR1420041010050500013M02606 | FR14 2004 1010 0505 0001 3M02 606
            MT84MALT011000012345MTLCAST001S | MT84 MALT 0110 0001 2345 MTLC AST0 01S
            ES9121000418450200051332 | ES91 2100 0418 4502 0005 1332 BIC 12
            03012345678 | Tel. (030) 123 456 78
            030 1234 5678 | Tel.030/12345678
            030-12345678 | on 1.2.2024 at 10:30 030 / 123 456-78 10115 Berlin
            01712345678 | +49 30 12345678 / 0171 2345678
            030 12345678 | +49 (0)30 1234 5678
            +49 30 12345678 | 030 1234 5678
            +493012345678 | 0049-30-12345678
            03012345678 | +493012345678
            +33 6 12 34 56 78 | 06.12.34.56.78
            0612345678 | +33.6.12.34.56.78
            (415) 555-0123 | +1 415 555 0123
            +14155550123 | 415.555.0123
            8005550199 | 1-800-555-0199
            8 (495) 123-45-67 | +7 495 1234567
            06 1234 5678 | +39 06 12345678
            0312345678 | 電話03-1234-5678まで
            0501234567 | ٠٥٠ ١٢٣ ٤٥٦٧
            pk2207 | order PK-2207
            pk-2207 | order PK2207
            DE123456789 | VAT DE 123 456 789
            123456789 | VAT DE 123 456 789
            1Z999AA10123456784 | 1Z 999 AA1 01 2345 6784
            9783161484100 | ISBN 978-3-16-148410-0
            7561234567897 | 756.1234.5678.97
            1250 | 1,250 dollars
            1.250.000 | 1 250 000
            """)
    void aNumberIsFoundHoweverItIsGrouped(String query, String text) {
        assertThat(IndexedText.of(text).hasNumber(query)).isTrue();
    }

    @ParameterizedTest(name = "{0} in {1}")
    @CsvSource(delimiter = '|', textBlock = """
            +31 30 12345678 | +49 30 12345678
            +31 30 12345678 | +49 (0)30 1234 5678
            DE89370400440532013001 | DE89 3704 0044 0532 0130 00
            1.12.2024 | 11.2.2024
            1122024 | 1.12.2024
            192.168.1.11 | 192.168.11.1
            123456 | 1234.56
            123456 | 1,234.56
            123456 | 1234,56
            123456 | 123, 456
            103015 | 10:30:15
            """)
    void anotherNumberIsNot(String query, String text) {
        assertThat(IndexedText.of(text).hasNumber(query)).isFalse();
    }

    @Test
    void aNumberReachesOverAWrappedLineOnly() {
        String iban = "DE89 3704 0044\n> 0532 0130 00";

        assertThat(IndexedText.of("> Please pay the whole amount by Friday next week to " + iban)
                        .hasNumber("DE89370400440532013000"))
                .isTrue();
        assertThat(IndexedText.of("1234\n5678").hasNumber("12345678")).isFalse();
    }

    @Test
    void aRowOfFiguresGetsFewTerms() {
        assertThat(JoinedNumber.inText("12 34 ".repeat(50_000))).hasSizeLessThan(20);
        assertThat(JoinedNumber.inText("12.".repeat(100_000))).isEmpty();
    }

    @Test
    void anyTwoGroupingsFindEachOther() {
        var random = new Random(7);
        for (int round = 0; round < 500; round++) {
            String digits = "0" + random.nextLong(100_000_000_000L, 999_999_999_999L);
            String query = grouped(digits, random);
            String text = grouped(digits, random);

            assertThat(IndexedText.of("Call " + text + ", please").hasNumber(query))
                    .as("%s in %s", query, text)
                    .isTrue();
        }
    }

    @Test
    void anyTextIsReadToItsEnd() {
        var random = new Random(8);
        List<String> pieces = List.of(
                "1", "00", "123", "4567", "DE89", "AB", "ab", " ", " ", ".", "-", "/", ",", ":", "+", "(", ")", "\n",
                "٣", "๓", "東", "😀");
        for (int round = 0; round < 3_000; round++) {
            String text = random.ints(random.nextInt(20), 0, pieces.size())
                    .mapToObj(pieces::get)
                    .collect(joining());

            assertThat(Iterables.concat(JoinedNumber.inText(text), JoinedNumber.inQuery(text)))
                    .as(text)
                    .allMatch(number -> number.start() < number.end() && number.end() <= text.length());
            assertThat(IndexedText.of(text).words())
                    .as(text)
                    .containsAll(WordTokenizer.of(text))
                    .containsAll(JoinedNumber.inText(text).stream()
                            .flatMap(number -> number.terms().stream())
                            .toList());
        }
    }

    private static String grouped(String digits, Random random) {
        var text = new StringBuilder();
        String separator = List.of(" ", ".", "-", "", " - ").get(random.nextInt(5));
        for (int at = 0, length; at < digits.length(); at += length) {
            length = Math.min(random.nextInt(2, 6), digits.length() - at);
            text.append(at == 0 ? "" : separator).append(digits, at, at + length);
        }
        return text.toString();
    }
}
