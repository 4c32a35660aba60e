package org.mailfathom.search;

import com.google.common.io.CharStreams;
import java.io.IOException;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.analysis.Tokenizer;
import org.apache.lucene.analysis.tokenattributes.CharTermAttribute;
import org.mailfathom.query.Words;

/** Gives Lucene the {@link Words} of each field. */
final class WordAnalyzer extends Analyzer {

    @Override
    protected TokenStreamComponents createComponents(String field) {
        return new TokenStreamComponents(new WordTokenizer());
    }

    /** So that no phrase reaches from one value of a field into the next. */
    @Override
    public int getPositionIncrementGap(String field) {
        return 10;
    }

    private static final class WordTokenizer extends Tokenizer {
        private final CharTermAttribute term = addAttribute(CharTermAttribute.class);
        private Words words = new Words("");

        @Override
        public void reset() throws IOException {
            super.reset();
            words = new Words(CharStreams.toString(input));
        }

        @Override
        public boolean incrementToken() {
            clearAttributes();
            if (!words.next()) {
                return false;
            }
            term.append(words.folded());
            return true;
        }
    }
}
