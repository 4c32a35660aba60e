package org.mailfathom.platform.actions;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.mailfathom.platform.access.Requester;
import org.mailfathom.platform.blobs.FileStore;
import org.mailfathom.platform.core.ActionId;
import org.mailfathom.platform.core.Json;
import org.mailfathom.platform.core.Refusal;
import org.mailfathom.platform.database.Transaction;

/** Loads and stores actions. It uses SQL, since outcomes are stored while the container stops, and mfctl has no container. */
public record ActionRepository(Transaction transaction) {
    /** How long the input of an action that has ended is kept, for a person to look at, an operator to re-queue, or an undo. */
    public static final Duration INPUT_RETENTION = Duration.ofDays(30);

    /** The clause must hold no value: pass those as parameters. */
    public List<Action> where(String clause, @Nullable Object... parameters) {
        return transaction.list("select * from action where " + clause, ActionRepository::read, parameters);
    }

    public Optional<Action> find(ActionId id) {
        return where("id = ?", id.value()).stream().findAny();
    }

    /** Locks an action, applies any deadline that has passed, changes it and stores it. */
    public Action change(ActionId id, Instant now, Consumer<Action> change) {
        return lock(id, action -> {
            action.applyDeadline(now);
            change.accept(action);
        });
    }

    /** Ends an action whatever its state. Call it only where no server runs. */
    public void overrule(ActionId id, ActionOutcome outcome, Instant now) {
        lock(id, action -> action.conclude(outcome, now));
    }

    /** Like {@link #change}, but applies no deadline, so that a lease can be renewed late. */
    Action lock(ActionId id, Consumer<Action> change) {
        Action action =
                where("id = ? for update", id.value()).stream().findAny().orElseThrow(ActionId::notFound);
        boolean hadEnded = action.state.hasEnded();

        Map<String, @Nullable Object> before = changing(action);
        change.accept(action);
        Map<String, @Nullable Object> after = changing(action);
        if (!after.equals(before)) {
            String assignments =
                    after.keySet().stream().map(column -> column + " = ?").collect(joining(", "));
            after.put("id", id.value());
            transaction.update(
                    "update action set " + assignments + " where id = ?",
                    after.values().toArray());
            if (hadEnded || action.state.hasEnded()) {
                updateRetention(action);
            }
            if (!hadEnded && action.undoes != null && action.hasCompletedItems()) {
                lock(action.undoes, undone -> undone.markUndone(action.changedAt));
            }
        }
        return action;
    }

    /** Loads an action's input. Empty once that has been deleted. */
    public <F> Optional<F> frozen(Action action, Class<F> type) {
        return transaction.first(
                "select frozen from action_input where action_id = ?",
                row -> Json.load(row.getBytes(1), type),
                action.id().value());
    }

    /** Loads the title that outlives the input, if the kind keeps one. */
    public Optional<String> title(Action action) {
        return transaction.first(
                "select title from action where id = ? and title is not null",
                row -> row.getString(1),
                action.id().value());
    }

    /** Serializes the transactions that count or look up a member's actions before they add one. */
    public void lockMember(String member) {
        transaction.list("select name from member where name = ? for update", row -> row.getString(1), member);
    }

    /** Refuses a key that came with another request before. */
    Optional<Action> findByKey(IdempotencyKey key) {
        if (count("select count(*) from action where request_key = ? and request_digest <> ?", key.key(), key.input())
                > 0) {
            throw Refusal.of(
                    Refusal.Code.CONFLICT,
                    "That key was used for a different request. Repeat that request exactly to get its result, or use a new key.");
        }
        return where("request_key = ?", key.key()).stream().findAny();
    }

    <F> Optional<F> inverse(Action action, Class<F> type) {
        return transaction.first(
                "select inverse from action_input where action_id = ? and inverse is not null",
                row -> Json.load(row.getBytes(1), type),
                action.id().value());
    }

    void storeInverse(Action action, Object inverse) {
        transaction.update(
                "update action_input set inverse = ? where action_id = ?",
                Json.store(inverse),
                action.id().value());
    }

    long pendingItemsOf(Requester requester) {
        return count("select sum(items) from action where due_at >= 0 and requester = ?", requester.key());
    }

    long countAwaitingReview(Requester requester) {
        return count("select count(*) from action where state = 'AWAITING_REVIEW' and requester = ?", requester.key());
    }

    /** A new action waits for the earlier ones of its kind and source, so their retry delay is cut short. */
    void retryEarlierNow(ActionRequest request, Instant now) {
        transaction.update(
                "update action set due_at = ? where state = 'QUEUED' and source = ? and kind = ? and failure_code is not null",
                now.toEpochMilli(),
                request.sourceId(),
                request.kind());
    }

    <F> void insert(Action action, ProposedAction<F> proposed, @Nullable IdempotencyKey key) {
        ActionRequest request = action.request();
        String id = request.id().value();
        Map<String, @Nullable Object> columns = changing(action);
        columns.put("id", id);
        columns.put("kind", request.kind());
        columns.put(
                "title",
                proposed.kind.keepsTitle()
                        ? proposed.kind.headline(proposed.frozen).title()
                        : null);
        columns.put("lane", request.laneName());
        columns.put("manner", request.mode().name());
        columns.put("account_id", request.resourceId());
        columns.put("member_name", request.requester().member());
        columns.put("credential", request.requester().credential());
        columns.put("oauth_subject", request.requester().subject());
        columns.put("requester", request.requester().key());
        columns.put("needs", String.join(" ", request.needs()));
        columns.put("gravity", request.impact().name());
        columns.put("items", request.items());
        columns.put("size_bytes", request.sizeBytes());
        columns.put("source", request.sourceId());
        columns.put("undoes", action.undoes == null ? null : action.undoes.value());
        columns.put("request_key", key == null ? null : key.key());
        columns.put("request_digest", key == null ? null : key.input());
        columns.put("created_at", request.createdAt().toEpochMilli());
        transaction.update(
                "insert into action (serial, %s) values (nextval('action_serials')%s)"
                        .formatted(String.join(", ", columns.keySet()), ", ?".repeat(columns.size())),
                columns.values().toArray());
        transaction.update(
                "insert into action_input (action_id, frozen) values (?, ?)", id, Json.store(proposed.frozen));
        if (!proposed.files.isEmpty()) {
            FileStore.hold(transaction, id, proposed.files);
        }
        if (proposed.plan instanceof ActionChunkPlan plan) {
            new ActionChunkRepository(transaction, request.id()).insert(plan.chunks());
        }
    }

    /** Lets go of what an action no longer needs once it has ended, or holds its files again once it is re-queued. */
    private void updateRetention(Action action) {
        Instant until = action.canBeRequeued() ? action.changedAt.plus(INPUT_RETENTION) : action.changedAt;
        FileStore.holdUntil(transaction, action.id().value(), action.state.hasEnded() ? until : null);
        if (action.request().mode() == ActionRetryMode.IN_STEPS && !action.hasBegun()) {
            new ActionChunkRepository(transaction, action.id()).delete();
        }
        // A local input often names people, so it is kept only while it can be undone.
        if (action.request().isIn(ActionLane.LOCAL)) {
            transaction.update(
                    "delete from action_input where action_id = ?"
                            + (action.state == ActionState.COMPLETED ? " and inverse is null" : ""),
                    action.id().value());
        }
    }

    private long count(String sql, Object... parameters) {
        return transaction.numbers(sql, parameters).getFirst();
    }

    private static Map<String, @Nullable Object> changing(Action action) {
        Map<String, @Nullable Object> columns = new LinkedHashMap<>();
        columns.put("state", action.state.name());
        columns.put("version", action.version);
        columns.put("changed_at", action.changedAt.toEpochMilli());
        columns.put("due_at", Transaction.millis(action.dueAt));
        columns.put("not_before", Transaction.millis(action.notBefore));
        columns.put("ready_at", action.readyAt.toEpochMilli());
        columns.put("attempts", action.attempts);
        columns.put("lease", action.lease);
        columns.put("begun", action.begun);
        columns.put("begun_at", Transaction.millis(action.begunAt));
        columns.put("stopping", action.stopping);
        columns.put("completed", action.counts.completed());
        columns.put("failed", action.counts.failed());
        columns.put("uncertain", action.counts.unknown());
        columns.put("in_flight", action.inFlight);
        columns.put("failure_code", action.failure == null ? null : action.failure.code());
        columns.put("failure_reason", action.failure == null ? null : action.failure.reason());
        columns.put("progress", action.progress);
        columns.put("decided_by", action.decidedBy);
        columns.put("result", action.result);
        return columns;
    }

    private static Action read(ResultSet row) throws SQLException {
        var request = new ActionRequest(
                new ActionId(row.getString("id")),
                row.getString("kind"),
                row.getString("lane"),
                ActionRetryMode.valueOf(row.getString("manner")),
                row.getString("account_id"),
                new Requester(
                        row.getString("credential"), row.getString("oauth_subject"), row.getString("member_name")),
                Splitter.on(' ').omitEmptyStrings().splitToList(row.getString("needs")),
                ActionImpact.valueOf(row.getString("gravity")),
                row.getInt("items"),
                row.getLong("size_bytes"),
                row.getString("source"),
                Instant.ofEpochMilli(row.getLong("created_at")));
        var action = new Action(request, Transaction.time(row, "not_before"));
        action.serial = row.getLong("serial");
        action.state = ActionState.valueOf(row.getString("state"));
        action.version = row.getInt("version");
        action.changedAt = Instant.ofEpochMilli(row.getLong("changed_at"));
        action.dueAt = Transaction.time(row, "due_at");
        action.readyAt = Instant.ofEpochMilli(row.getLong("ready_at"));
        action.attempts = row.getInt("attempts");
        action.lease = row.getString("lease");
        action.begun = row.getBoolean("begun");
        action.begunAt = Transaction.time(row, "begun_at");
        action.stopping = row.getBoolean("stopping");
        action.counts = new ItemCounts(row.getInt("completed"), row.getInt("failed"), row.getInt("uncertain"), 0);
        action.failure = row.getString("failure_code") instanceof String code
                ? new ActionFailureReason(code, row.getString("failure_reason"))
                : null;
        action.inFlight = row.getInt("in_flight");
        action.undoes = row.getString("undoes") instanceof String undone ? new ActionId(undone) : null;
        action.progress = row.getString("progress");
        action.decidedBy = row.getString("decided_by");
        action.result = row.getString("result");
        return action;
    }
}
