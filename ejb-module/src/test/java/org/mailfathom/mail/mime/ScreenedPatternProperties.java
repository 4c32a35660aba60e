package org.mailfathom.mail.mime;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.StringLength;

/** The screens are shared by all tries, so most answers come from what earlier texts have taught them. */
class ScreenedPatternProperties {
    private static final List<Pattern> PATTERNS = Stream.of(
                    "(?iu)ab[ -]a|é+b", "(?:^|[-.])ab(?:\\.|$)", "(?U)\\b(?:ab|ba )\\b", "-{2,}+ ?a.*|b$", "a?")
            .map(Pattern::compile)
            .toList();
    private static final List<ScreenedPattern> SCREENED =
            PATTERNS.stream().map(ScreenedPattern::new).toList();

    @Property(tries = 2_000, seed = "21")
    void itAnswersAsThePatternDoes(
            @ForAll @Chars({'a', 'A', 'b', ' ', '-', '.', 'É'}) @StringLength(max = 7) String text) {
        for (int at = 0; at < PATTERNS.size(); at++) {
            Pattern pattern = PATTERNS.get(at);
            ScreenedPattern screened = SCREENED.get(at);

            assertThat(screened.matches(text)).isEqualTo(pattern.matcher(text).matches());
            assertThat(screened.matchesStartOf(text))
                    .isEqualTo(pattern.matcher(text).lookingAt());
            assertThat(screened.isFoundIn(text)).isEqualTo(pattern.matcher(text).find());
        }
    }
}
