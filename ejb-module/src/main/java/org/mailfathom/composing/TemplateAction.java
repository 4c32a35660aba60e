package org.mailfathom.composing;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import jakarta.inject.Inject;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.mailfathom.kernel.Component;
import org.mailfathom.kernel.Refusal;
import org.mailfathom.mime.Traits;
import org.mailfathom.review.Action;
import org.mailfathom.review.ActionKind;
import org.mailfathom.review.ActionRows;
import org.mailfathom.review.ActionState;
import org.mailfathom.review.Attempt;
import org.mailfathom.review.Conclusion;
import org.mailfathom.review.Counts;
import org.mailfathom.review.Headline;
import org.mailfathom.review.Lane;
import org.mailfathom.review.Manner;
import org.mailfathom.review.Outcome;
import org.mailfathom.review.Setback;
import org.mailfathom.review.Showing;

/** Saves or deletes one language of a template, or deletes all of it. */
@Component
public final class TemplateAction implements ActionKind<TemplateAction.Change> {
    /**
     * It holds for as long as what it replaces is as it was. So several languages can wait for review at once.
     *
     * @param language absent to delete the whole template
     * @param before absent for a new language
     * @param after absent for a deletion
     * @param revision that it was asked for on; 0 for a new template
     */
    public record Change(
            String templateId,
            String name,
            boolean renames,
            int revision,
            @Nullable String language,
            @Nullable Wording before,
            @Nullable Wording after) {
        /** Empty where nothing is left of it. */
        Optional<Template> applyTo(Optional<Template> now, Instant at) {
            Map<String, Wording> languages =
                    new LinkedHashMap<>(now.map(Template::languages).orElse(Map.of()));
            if (now.isPresent() != (revision > 0)
                    || (language == null
                            ? now.orElseThrow().revision() != revision
                            : !Objects.equals(languages.get(language), before))) {
                throw Refusal.of(Refusal.Code.CONFLICT, "The template has been changed or deleted since.");
            }
            if (after != null) {
                languages.put(requireNonNull(language), after);
            } else {
                languages.keySet().removeIf(tag -> language == null || tag.equals(language));
            }
            return Optional.of(new Template(
                            templateId,
                            renames ? name : now.map(Template::name).orElse(name),
                            now.map(Template::revision).orElse(0) + 1,
                            languages,
                            at))
                    .filter(unused -> !languages.isEmpty());
        }
    }

    private final Clock clock;

    @Inject
    public TemplateAction(Clock clock) {
        this.clock = clock;
    }

    @Override
    public Traits<Change> traits() {
        return new Traits<>(
                "template", "Change a template", Change.class, Lane.LOCAL, Manner.REPEATABLE, Duration.ofDays(1));
    }

    @Override
    public Headline headline(Change change) {
        return new Headline(
                change.after() == null
                        ? "Delete a template"
                        : change.revision() == 0 ? "Add a template" : traits().title(),
                change.name() + (change.language() == null ? "" : " (" + change.language() + ")"),
                change.after() == null ? "Approve and delete" : "Approve");
    }

    @Override
    public Showing show(Action action, Change change) {
        List<Showing.Fact> facts = new ArrayList<>(List.of(
                Showing.Fact.of("Template", change.name()),
                Showing.Fact.of("Language", requireNonNullElse(change.language(), "All, with every revision"))));
        List<Showing.Passage> passages = new ArrayList<>();
        List<Showing.Warning> warnings = new ArrayList<>();
        if (change.after() instanceof Wording after) {
            facts.add(Showing.Fact.of("Subject", after.subject()));
            passages.addAll(Showing.Passage.of("Text", after.plainTextBody(), after.htmlBody()));
            warnings.addAll(Unseen.in(after.subject() + "\n" + after.plainTextBody(), after.htmlBody()));
        }
        if (change.before() instanceof Wording before) {
            passages.add(new Showing.Passage(
                    "As it is",
                    List.of(Showing.Fact.of("Subject", before.subject())),
                    before.plainTextBody(),
                    Showing.Form.CONTEXT));
        }
        return new Showing(warnings, facts, passages, List.of());
    }

    @Override
    public Conclusion run(Attempt<Change> attempt) {
        Change change = attempt.frozen();
        String member = attempt.action().terms().requester().member();
        return transaction -> {
            new ActionRows(transaction).lockMember(member);
            var rows = new TemplateRows(transaction, member);
            try {
                change.applyTo(rows.find(change.templateId(), null), clock.instant())
                        .ifPresentOrElse(rows::store, () -> rows.delete(change.templateId()));
            } catch (Refusal refusal) {
                return Outcome.ended(ActionState.STALE, Setback.sourceChanged(refusal.advice()));
            }
            return Outcome.completed(Counts.ONE_COMPLETED);
        };
    }
}
