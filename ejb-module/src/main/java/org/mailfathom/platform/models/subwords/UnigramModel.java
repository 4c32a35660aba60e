package org.mailfathom.platform.models.subwords;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** SentencePiece's way: of all the ways to split a word, it takes the likeliest, which Viterbi's algorithm finds. */
final class UnigramModel implements SubwordModel {
    /** An unknown character is this much less likely than the rarest piece, as a logarithm. */
    private static final double UNKNOWN_PENALTY = 10;

    private record Piece(int id, double score) {}

    /** The last piece of the best split of a word's beginning. */
    private record Step(int from, int id, double total) {}

    private final Map<String, Piece> pieces = new HashMap<>();
    private final Piece unknown;
    private final int maxPieceLength;

    UnigramModel(JsonNode model, JsonNode addedTokens) {
        if (model.path("byte_fallback").asBoolean()) {
            throw new IllegalArgumentException("tokenizer.json has byte_fallback, which is not supported");
        }
        int id = 0;
        double lowest = 0;
        for (JsonNode entry : model.path("vocab")) {
            pieces.put(entry.path(0).asText(), new Piece(id++, entry.path(1).asDouble()));
            lowest = Math.min(lowest, entry.path(1).asDouble());
        }
        addedTokens
                .valueStream()
                .filter(token -> token.path("special").asBoolean())
                .forEach(token -> pieces.remove(token.path("content").asText()));
        unknown = new Piece(model.path("unk_id").asInt(), lowest - UNKNOWN_PENALTY);
        maxPieceLength = pieces.keySet().stream().mapToInt(String::length).max().orElse(0);
    }

    @Override
    public List<Integer> split(String word) {
        Step[] best = new Step[word.length() + 1];
        best[0] = new Step(0, 0, 0);
        for (int from = 0; from < word.length(); from = word.offsetByCodePoints(from, 1)) {
            int next = word.offsetByCodePoints(from, 1);
            extend(best, from, next, pieces.getOrDefault(word.substring(from, next), unknown));
            for (int end = next + 1; end <= Math.min(word.length(), from + maxPieceLength); end++) {
                if (pieces.get(word.substring(from, end)) instanceof Piece piece) {
                    extend(best, from, end, piece);
                }
            }
        }
        List<Integer> backwards = new ArrayList<>();
        for (int end = word.length(); end > 0; end = best[end].from()) {
            int id = best[end].id();
            // A run of unknown characters is one token.
            if (id != unknown.id() || backwards.isEmpty() || backwards.getLast() != id) {
                backwards.add(id);
            }
        }
        return backwards.reversed();
    }

    @Override
    public boolean isWhole(String word) {
        return pieces.containsKey("▁" + word);
    }

    private static void extend(Step[] best, int from, int end, Piece piece) {
        double total = best[from].total() + piece.score();
        if (best[end] == null || total > best[end].total()) {
            best[end] = new Step(from, piece.id(), total);
        }
    }
}
