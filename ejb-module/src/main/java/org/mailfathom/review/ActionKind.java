package org.mailfathom.review;

import java.io.IOException;
import java.time.Duration;
import java.util.List;

/**
 * One kind of action: how to show it and how to run it. The rest is the engine's.
 *
 * @param <F> the frozen input, a record that is stored as JSON
 */
public interface ActionKind<F> {
    /**
     * What holds for every action of a kind.
     *
     * @param name is stored, and so never changes
     * @param title for a person, where the input has been forgotten
     * @param patience how long after its time an action is still tried
     */
    record Traits<F>(String name, String title, Class<F> input, Lane lane, Manner manner, Duration patience) {}

    Traits<F> traits();

    /** Asked before a person decides, and again before it runs. It may ask a mail server. */
    default Soundness soundness(Action action, F frozen) {
        return Soundness.SOUND;
    }

    /** A kind that never waits is never shown. For a local change or one of a folder, the title outlives the input, and so must name nobody. */
    default Headline headline(F frozen) {
        return new Headline(traits().title(), "", "Approve");
    }

    default Showing show(Action action, F frozen) {
        return Showing.of(List.of());
    }

    Conclusion run(Attempt<F> attempt) throws IOException;
}
