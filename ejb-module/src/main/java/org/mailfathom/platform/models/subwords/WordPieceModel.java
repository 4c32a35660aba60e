package org.mailfathom.platform.models.subwords;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** BERT's way: it splits a word greedily into the longest known pieces. */
final class WordPieceModel implements SubwordModel {
    private final Map<String, Integer> ids = new HashMap<>();
    private final String continuation;
    private final int maxWordLength;
    private final int unknown;

    WordPieceModel(JsonNode model) {
        model.path("vocab").forEachEntry((piece, id) -> ids.put(piece, id.asInt()));
        continuation = model.path("continuing_subword_prefix").asText("##");
        maxWordLength = model.path("max_input_chars_per_word").asInt(100);
        unknown = ids.getOrDefault(model.path("unk_token").asText(), 0);
    }

    @Override
    public List<Integer> split(String word) {
        List<Integer> pieces = new ArrayList<>();
        int start = 0;
        int end = word.length() > maxWordLength ? 0 : word.length();
        while (start < end) {
            if (ids.get((start == 0 ? "" : continuation) + word.substring(start, end)) instanceof Integer id) {
                pieces.add(id);
                start = end;
                end = word.length();
            } else {
                end--;
            }
        }
        return start == word.length() ? pieces : List.of(unknown);
    }

    @Override
    public boolean isWhole(String word) {
        return ids.containsKey(word);
    }
}
