package org.mailfathom.jobs;

import com.fasterxml.jackson.annotation.JsonValue;
import org.mailfathom.kernel.Texts;

/** The kinds of long work. */
public enum JobKind {
    REWIND,
    REDERIVATION,
    REINDEX,
    /** Of an index that was lost. */
    REFILL,
    /** With a model that has been activated. */
    REEMBEDDING,
    COMPACTION,
    SPAM_SCAN;

    @JsonValue
    public String word() {
        return Texts.word(this);
    }
}
