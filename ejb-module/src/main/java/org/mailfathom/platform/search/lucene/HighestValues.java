package org.mailfathom.platform.search.lucene;

import java.util.Arrays;
import org.apache.lucene.util.hnsw.NeighborQueue;

/** Picks the documents with the highest values, up to a number. Of equal ones at the end, it keeps any. */
final class HighestValues {
    private final int wanted;
    private final NeighborQueue queue;

    HighestValues(int wanted) {
        this.wanted = wanted;
        this.queue = new NeighborQueue(wanted, false);
    }

    /** Among the values above 0, by Lucene's number. */
    static int[] among(float[] values, int wanted) {
        var highest = new HighestValues(wanted);
        float toBeat = 0;
        for (int document = 0; document < values.length; document++) {
            if (values[document] > toBeat) {
                toBeat = Math.max(0, highest.offer(document, values[document]));
            }
        }
        return highest.documents();
    }

    static float[] valuesOf(int[] documents, float[] values) {
        float[] picked = new float[documents.length];
        for (int at = 0; at < documents.length; at++) {
            picked[at] = values[documents[at]];
        }
        return picked;
    }

    /** Gives the value that a further document has to beat. */
    float offer(int document, float value) {
        queue.insertWithOverflow(document, value);
        return queue.size() < wanted ? Float.NEGATIVE_INFINITY : queue.topScore();
    }

    /** In rising order of their numbers. */
    int[] documents() {
        int[] documents = queue.nodes();
        Arrays.sort(documents);
        return documents;
    }
}
