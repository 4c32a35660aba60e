package org.mailfathom.platform.models.subwords;

import com.fasterxml.jackson.databind.JsonNode;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Makes the steps that a {@code tokenizer.json} lists under {@code normalizer}. */
final class Normalizers {
    private static final Pattern CONTROL = Pattern.compile("[\\p{Cf}\\p{Co}\\uFFFD\\p{Cc}&&[^\\t\\n\\r]]");
    private static final Pattern IDEOGRAPH = Pattern.compile("\\p{IsIdeographic}");
    private static final Pattern ACCENT = Pattern.compile("\\p{Mn}");
    private static final Pattern MARK = Pattern.compile("\\p{M}");

    private Normalizers() {}

    static UnaryOperator<String> of(JsonNode step) {
        String type = step.path("type").asText();
        return switch (type) {
            case "" -> UnaryOperator.identity();
            case "Sequence" ->
                inTurn(step.path("normalizers")
                        .valueStream()
                        .map(Normalizers::of)
                        .toList());
            case "BertNormalizer" -> bert(step);
            case "Precompiled" ->
                step.path("precompiled_charsmap").asText("").isEmpty()
                        ? UnaryOperator.identity()
                        : new CharacterMap(step.path("precompiled_charsmap").asText())::apply;
            case "NFC", "NFD", "NFKC", "NFKD" -> text -> Normalizer.normalize(text, Normalizer.Form.valueOf(type));
            case "Lowercase" -> Normalizers::lowercase;
            case "StripAccents" -> replacing(MARK, "");
            case "Strip" ->
                inTurn(List.of(
                        step.path("strip_left").asBoolean() ? String::stripLeading : UnaryOperator.identity(),
                        step.path("strip_right").asBoolean() ? String::stripTrailing : UnaryOperator.identity()));
            case "Replace" ->
                replacing(
                        Pattern.compile(
                                step.at("/pattern/Regex")
                                        .asText(Pattern.quote(
                                                step.at("/pattern/String").asText())),
                                Pattern.UNICODE_CHARACTER_CLASS),
                        Matcher.quoteReplacement(step.path("content").asText()));
            default -> throw SubwordTokenizer.unsupported("normalizer", step);
        };
    }

    private static UnaryOperator<String> bert(JsonNode options) {
        boolean lowercase = options.path("lowercase").asBoolean();
        List<UnaryOperator<String>> steps = new ArrayList<>();
        if (options.path("clean_text").asBoolean()) {
            steps.add(replacing(CONTROL, ""));
        }
        if (options.path("handle_chinese_chars").asBoolean()) {
            steps.add(replacing(IDEOGRAPH, " $0 "));
        }
        if (options.path("strip_accents").asBoolean(lowercase)) {
            steps.add(text -> Normalizer.normalize(text, Normalizer.Form.NFD));
            steps.add(replacing(ACCENT, ""));
        }
        if (lowercase) {
            steps.add(Normalizers::lowercase);
        }
        return inTurn(steps);
    }

    /** One character at a time, as the models were trained: a Greek word then ends in the ordinary sigma. */
    private static String lowercase(String text) {
        return text.replace('Σ', 'σ').toLowerCase(Locale.ROOT);
    }

    private static UnaryOperator<String> replacing(Pattern pattern, String replacement) {
        return text -> pattern.matcher(text).replaceAll(replacement);
    }

    private static UnaryOperator<String> inTurn(List<UnaryOperator<String>> steps) {
        return steps.stream().reduce(UnaryOperator.identity(), (first, second) -> first.andThen(second)::apply);
    }
}
