package org.mailfathom.platform.search.index;

import java.util.Map;

/** The names of the fields that every index has. They are stored, so some keep a spelling from the first type of document. */
public final class IndexFields {
    /** Raise it with any change of these fields, or of what {@code WordSequences} makes of a text: every index is then built anew. */
    private static final int SHARED_FORMAT = 6;

    public static final String KEY = "key";
    public static final String PARTITION = "account";
    public static final String TIME = "received";
    public static final String STATE = "standing";
    public static final String CONTENT_REVISION = "contentRevision";
    public static final String FLAG = "flag";
    public static final String PASSAGE_CHARACTERS = "passageCharacters";

    /** Every word of the document itself, as it stands. */
    public static final String TEXT = "text";

    /** The same in stems, each weighed by where it stands. Ranking goes by this. */
    public static final String STEMS = "stems";

    /** Like {@link #TEXT}, for the files that are attached to the document. */
    public static final String FILE_TEXT = "fileText";

    public static final String FILE_STEMS = "fileStems";

    /** For each field of words that is ranked, the field that holds its stems. */
    public static final Map<String, String> STEMS_OF = Map.of(TEXT, STEMS, FILE_TEXT, FILE_STEMS);

    private IndexFields() {}

    /** The field that holds a profile's vectors, and the flag of a document that has them. */
    public static String vectors(long profileId) {
        return "vectors." + profileId;
    }

    /** What a store records. It rises with the type's own format, and with that of the shared fields. */
    public static int formatOf(IndexDefinition definition) {
        return SHARED_FORMAT + definition.format();
    }
}
