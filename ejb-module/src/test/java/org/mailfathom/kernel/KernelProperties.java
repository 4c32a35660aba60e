package org.mailfathom.kernel;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;

class KernelProperties {
    record Content(String text, long number) {}

    private final Seal seal = new Seal(new byte[Seal.KEY_BYTES]);

    @Provide
    Arbitrary<String> awkwardText() {
        return Arbitraries.of("a", "\"", "\\", "\n", "\u0001", "é", "😀", "語")
                .list()
                .ofMaxSize(60)
                .map(parts -> String.join("", parts));
    }

    @Property(tries = 200, seed = "1")
    void piecesOfTextFitTheirRoomAndJoinExactly(
            @ForAll("awkwardText") String text, @ForAll @IntRange(min = 6, max = 20) int room) {
        var joined = new StringBuilder();
        while (joined.length() < text.length()) {
            String piece = new Room(room).take(text, joined.length());
            assertThat(Json.of(piece).length() - 2).isBetween(1, room);
            assertThat(UTF_8.newEncoder().canEncode(piece)).isTrue();
            joined.append(piece);
        }
        assertThat(joined).hasToString(text);
    }

    @Property(tries = 100, seed = "2")
    void aTokenOpensOnlyWholeAndForItsPurposeAndKey(
            @ForAll("awkwardText") String text, @ForAll long number, @ForAll @IntRange(max = 30) int at) {
        String token = seal.close("purpose", new Content(text, number));
        String altered = token.substring(0, at) + (token.charAt(at) == 'A' ? 'B' : 'A') + token.substring(at + 1);
        byte[] otherKey = new byte[Seal.KEY_BYTES];
        otherKey[at] = 1;

        assertThat(seal.open("purpose", token, Content.class)).contains(new Content(text, number));
        assertThat(seal.open("another", token, Content.class)).isEmpty();
        assertThat(seal.open("purpose", altered, Content.class)).isEmpty();
        assertThat(seal.open("purpose", text, Content.class)).isEmpty();
        assertThat(new Seal(otherKey).open("purpose", token, Content.class)).isEmpty();
    }
}
