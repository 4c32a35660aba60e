package org.mailfathom.platform.actions;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.mailfathom.platform.blobs.StoredFile;
import org.mailfathom.platform.core.ActionId;

/** A change that a use case has checked and frozen, and is about to hand to the {@link ActionEngine}. Each setter returns this object. */
public final class ProposedAction<F> {
    final ActionKind<F> kind;
    final F frozen;
    String resourceId;
    List<String> needs;
    ActionImpact impact;
    int items = 1;
    long sizeBytes;
    List<StoredFile> files = List.of();
    Map<String, ?> result = Map.of();

    @Nullable
    Instant notBefore;

    @Nullable
    String sourceId;

    @Nullable
    ActionChunkPlan plan;

    @Nullable
    ActionId undoes;

    private ProposedAction(ActionKind<F> kind, F frozen, String resourceId, ActionImpact impact, List<String> needs) {
        this.kind = kind;
        this.frozen = frozen;
        this.resourceId = resourceId;
        this.impact = impact;
        this.needs = needs;
    }

    /**
     * A change to one item, due at once.
     *
     * @param resourceId empty if it lies in no single resource
     * @param needs the permissions that its credential must still hold when it runs. With none, it is the server's own
     */
    public static <F> ProposedAction<F> of(
            ActionKind<F> kind, F frozen, String resourceId, ActionImpact impact, String... needs) {
        return new ProposedAction<>(kind, frozen, resourceId, impact, List.of(needs));
    }

    /** A change to the items of a plan. An empty plan never waits for review. */
    public static <F> ProposedAction<F> inSteps(
            ActionKind<F> kind, F frozen, ActionChunkPlan plan, ActionImpact impact, String need) {
        List<String> resourceIds = plan.resourceIds();
        return of(
                        kind,
                        frozen,
                        resourceIds.size() == 1 ? resourceIds.getFirst() : "",
                        plan.size() == 0 ? ActionImpact.NONE : impact,
                        need)
                .withItems(plan.size() + plan.leftOut().size())
                .withPlan(plan);
    }

    public ProposedAction<F> in(String resourceId) {
        this.resourceId = resourceId;
        return this;
    }

    public ProposedAction<F> needing(List<String> needs) {
        this.needs = needs;
        return this;
    }

    public ProposedAction<F> withImpact(ActionImpact impact) {
        this.impact = impact;
        return this;
    }

    /** Sets how many things it changes, or how many people it reaches. */
    public ProposedAction<F> withItems(int items) {
        this.items = items;
        return this;
    }

    /** Sets the size of what it sends. */
    public ProposedAction<F> withSize(long sizeBytes) {
        this.sizeBytes = sizeBytes;
        return this;
    }

    /** The files are kept for as long as the action needs them. */
    public ProposedAction<F> withFiles(List<StoredFile> files) {
        this.files = files;
        return this;
    }

    /** Sets what its report says from the start, such as the id that a new thing will have. It holds no text of users. */
    public ProposedAction<F> withResult(Map<String, ?> result) {
        this.result = result;
        return this;
    }

    public ProposedAction<F> withPlan(ActionChunkPlan plan) {
        this.plan = plan;
        return this;
    }

    public ProposedAction<F> scheduledFor(@Nullable Instant notBefore) {
        this.notBefore = notBefore;
        return this;
    }

    /** Names the one thing that it answers or changes, by an id of at most 17 characters. */
    public ProposedAction<F> aboutSource(@Nullable String sourceId) {
        this.sourceId = sourceId;
        return this;
    }

    public List<String> needs() {
        return needs;
    }
}
