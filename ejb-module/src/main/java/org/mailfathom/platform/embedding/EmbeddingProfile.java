package org.mailfathom.platform.embedding;

import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.SequenceGenerator;
import jakarta.persistence.Table;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.mailfathom.platform.core.SpaceSeparatedLists;
import org.mailfathom.platform.database.Transaction;
import org.mailfathom.platform.models.LocalEmbeddingModel;

/** One model's generation of vectors. A search reads one profile, never a mix. */
@Entity
@Table(name = "embedding_profile")
public class EmbeddingProfile {
    /** At most one profile is being built, and at most one serves. */
    public enum State {
        BUILDING,
        SERVING,
        /** Its vectors are being deleted. */
        RETIRED
    }

    @Id
    @GeneratedValue(strategy = GenerationType.SEQUENCE, generator = "embedding_profile_ids")
    @SequenceGenerator(name = "embedding_profile_ids", sequenceName = "embedding_profile_ids", allocationSize = 1)
    private long id;

    @Enumerated(EnumType.STRING)
    @Column(name = "standing")
    private State state = State.BUILDING;

    private String provider = "";
    private String model = "";
    private int requested;
    private int dimension;

    @Column(name = "query_prefix")
    private String queryPrefix = "";

    @Column(name = "passage_prefix")
    private String passagePrefix = "";

    /** The types of document that the operator has agreed to send to the provider, with a space between them. */
    @Column(name = "document_types")
    private String documentTypes = "";

    protected EmbeddingProfile() {}

    EmbeddingProfile(State state, EmbeddingModelIdentity declared) {
        this.state = state;
        this.provider = declared.provider();
        this.model = declared.model();
        this.requested = declared.requested();
        this.queryPrefix = declared.prefixes().query();
        this.passagePrefix = declared.prefixes().passage();
    }

    /** Whether its model is the bundled one, by the id of each that serves or is being built. By SQL, since indexing asks for it with each batch. */
    static Map<Long, Boolean> bundledAmongLive(Transaction transaction) {
        Map<Long, Boolean> bundled = new HashMap<>();
        transaction.forEach(
                "select id, provider = 'local' and model = ? from embedding_profile where standing <> 'RETIRED'",
                row -> bundled.put(row.getLong(1), row.getBoolean(2)),
                LocalEmbeddingModel.NAME);
        return bundled;
    }

    public long id() {
        return id;
    }

    public State state() {
        return state;
    }

    public EmbeddingModelIdentity model() {
        return new EmbeddingModelIdentity(
                provider, model, requested, new EmbeddingPrefixes(queryPrefix, passagePrefix));
    }

    /** Whether documents of that type, and the searches for them, go to this model. The local one takes all. */
    public boolean covers(String documentType) {
        return model().isLocal() || SpaceSeparatedLists.split(documentTypes).contains(documentType);
    }

    void cover(Collection<String> types) {
        documentTypes = SpaceSeparatedLists.join(
                Stream.concat(SpaceSeparatedLists.split(documentTypes).stream(), types.stream())
                        .distinct()
                        .toList());
    }

    /** 0 until its first vector has come. */
    public int dimension() {
        return dimension;
    }

    /** The first vector fixes the dimension. Says whether this one has the same. */
    boolean acceptDimension(int seen) {
        dimension = dimension == 0 ? seen : dimension;
        return dimension == seen;
    }

    void serve() {
        state = State.SERVING;
    }

    void retire() {
        state = State.RETIRED;
    }
}
