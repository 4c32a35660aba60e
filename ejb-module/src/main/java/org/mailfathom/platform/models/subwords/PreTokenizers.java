package org.mailfathom.platform.models.subwords;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Makes the steps that a {@code tokenizer.json} lists under {@code pre_tokenizer}, which part a text into words. */
final class PreTokenizers {
    /** Each punctuation mark is a word. */
    private static final Pattern BERT_WORD = Pattern.compile("[\\p{Punct}\\p{P}]|[^\\p{Punct}\\p{P}\\s\\p{Z}]++");

    private static final Pattern LETTERS_OR_SIGNS = Pattern.compile("(?U)\\w++|[^\\w\\s]++");
    private static final Pattern UNSPACED = Pattern.compile("(?U)\\S++");

    private PreTokenizers() {}

    static Function<String, Stream<String>> of(JsonNode step) {
        return switch (step.path("type").asText()) {
            case "" -> Stream::of;
            case "Sequence" ->
                step.path("pretokenizers")
                        .valueStream()
                        .map(PreTokenizers::of)
                        .reduce(
                                Stream::of,
                                (first, second) -> text -> first.apply(text).flatMap(second));
            case "BertPreTokenizer" -> matchesOf(BERT_WORD);
            case "Whitespace" -> matchesOf(LETTERS_OR_SIGNS);
            case "WhitespaceSplit" -> matchesOf(UNSPACED);
            case "Metaspace" -> metaspace(step);
            default -> throw SubwordTokenizer.unsupported("pre-tokenizer", step);
        };
    }

    /** SentencePiece writes a space as a sign of its own, which begins the next word. */
    private static Function<String, Stream<String>> metaspace(JsonNode options) {
        String sign = options.path("replacement").asText("▁");
        boolean prepends = options.path("add_prefix_space").asBoolean(true)
                && !options.path("prepend_scheme").asText().equals("never");
        Pattern beforeEachSign = Pattern.compile("(?=" + Pattern.quote(sign) + ")");
        boolean splits = options.path("split").asBoolean(true);
        return text -> {
            String signed = text.replace(" ", sign);
            String whole = prepends && !signed.isEmpty() && !signed.startsWith(sign) ? sign + signed : signed;
            return splits ? beforeEachSign.splitAsStream(whole) : Stream.of(whole);
        };
    }

    private static Function<String, Stream<String>> matchesOf(Pattern word) {
        return text -> word.matcher(text).results().map(MatchResult::group);
    }
}
