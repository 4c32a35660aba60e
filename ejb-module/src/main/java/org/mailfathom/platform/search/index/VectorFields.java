package org.mailfathom.platform.search.index;

import org.apache.lucene.search.FieldExistsQuery;
import org.apache.lucene.search.Query;

/** Names the fields by which an index says how far each document is embedded, and makes the queries over them. */
public final class VectorFields {
    private VectorFields() {}

    /** A document has this field once all its passages are embedded. It has {@link IndexFields#vectors} from the first on. */
    public static String whole(long profileId) {
        return "embedded." + profileId;
    }

    /** These are doc values in Lucene, since a term cannot be added to a document without indexing it again. */
    public static Query withAllVectors(long profileId) {
        return new FieldExistsQuery(whole(profileId));
    }

    public static Query withAnyVector(long profileId) {
        return new FieldExistsQuery(IndexFields.vectors(profileId));
    }
}
