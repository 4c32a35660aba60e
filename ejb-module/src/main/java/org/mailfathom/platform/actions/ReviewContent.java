package org.mailfathom.platform.actions;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.mailfathom.platform.blobs.AttachedFile;

/** The body of a review page: all that an action will do. Every string is untrusted, and the page escapes it. */
public record ReviewContent(
        List<Warning> warnings,
        List<Fact> facts,
        List<Passage> passages,
        List<AttachedFile> files,
        @Nullable Position position) {
    /** Facts with no lines are left out. */
    public ReviewContent {
        facts = Fact.withLines(facts);
    }

    public ReviewContent(List<Warning> warnings, List<Fact> facts, List<Passage> passages, List<AttachedFile> files) {
        this(warnings, facts, passages, files, null);
    }

    /** Which part of a {@link PerPersonActionKind} is shown, counted from 1. {@code found} is false if another was asked for. */
    public record Position(int number, int of, boolean found) {}

    public record Warning(String title, String detail) {}

    public record Fact(String label, List<Line> lines) {
        private static List<Fact> withLines(List<Fact> facts) {
            return facts.stream().filter(fact -> !fact.lines().isEmpty()).toList();
        }

        public static Fact of(String label, String text) {
            return of(label, List.of(text));
        }

        public static Fact of(String label, List<String> lines) {
            return new Fact(
                    label,
                    lines.stream().map(text -> new Line(text, null, null)).toList());
        }
    }

    /** {@code aside} is shown smaller, such as a name beside an address. {@code mark} is a warning label. */
    public record Line(
            String text, @Nullable String aside, @Nullable String mark) {}

    /** In the format {@code DIFF}, {@code content} takes the place of {@code replaced}. */
    public record Passage(String heading, List<Fact> facts, String content, Format format, String replaced) {
        public Passage {
            facts = Fact.withLines(facts);
        }

        public Passage(String heading, List<Fact> facts, String content, Format format) {
            this(heading, facts, content, format, "");
        }

        public static Passage markdown(String heading, String text) {
            return new Passage(heading, List.of(), text, Format.MARKDOWN);
        }

        public static Passage diff(String heading, String before, String after) {
            return new Passage(heading, List.of(), after, Format.DIFF, before);
        }

        /** A text, and its HTML if it has any. */
        public static List<Passage> of(String heading, String text, @Nullable String html) {
            return Stream.concat(
                            Stream.of(new Passage(heading, List.of(), text, Format.TEXT)),
                            Stream.ofNullable(html)
                                    .map(markup -> new Passage("As HTML", List.of(), markup, Format.HTML)))
                    .toList();
        }
    }

    public enum Format {
        TEXT,
        /** Markup, which the page shows with nothing loaded or run. */
        HTML,
        /** The page renders it with each link's target, and points out the words that rendering leaves out. */
        MARKDOWN,
        /** A new version of a text. The page shows the lines that change, and offers the whole. */
        DIFF,
        /** Text that is there for reference, and is no part of what will happen. */
        CONTEXT
    }

    public static ReviewContent of(Fact... facts) {
        return of(List.of(facts));
    }

    public static ReviewContent of(List<Fact> facts) {
        return new ReviewContent(List.of(), facts, List.of(), List.of());
    }

    /** The same, with this warning before the others. */
    public ReviewContent withWarning(String title, String detail) {
        List<Warning> all = Stream.concat(Stream.of(new Warning(title, detail)), warnings.stream())
                .toList();
        return new ReviewContent(all, facts, passages, files, position);
    }

    public ReviewContent withPassages(List<Passage> shown) {
        return new ReviewContent(warnings, facts, shown, files, position);
    }
}
