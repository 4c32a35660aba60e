package org.mailfathom.mail.transfer;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Streams;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.mailfathom.mail.imap.MailFlags;
import org.mailfathom.mail.transfer.TakeoutLanguage.Meaning;

/**
 * Reads and writes Google Takeout's {@code X-Gmail-Labels}, which lists folders, flags and Gmail's own markers
 * together, in the account's language. A marker in an unknown language becomes a folder.
 *
 * @param seen null if no label tells
 * @param lookalikes those of the folders that are the owner's own labels, and system labels in another language
 * @param translations the labels of the system folders, by the English names that they have in {@code folders}
 */
record GmailLabels(
        List<String> folders,
        @Nullable Boolean seen,
        boolean flagged,
        List<String> keywords,
        List<String> lookalikes,
        Map<String, String> translations) {
    private static final int MAX_LABELS = 100;
    private static final Pattern LABEL = Pattern.compile("\\s*+(?:\"((?:[^\"]++|\"\")*+)\"\\s*+(?=,|$)|([^,]++))");
    private static final Map<Meaning, String> FOLDERS = Map.of(
            Meaning.INBOX, "INBOX",
            Meaning.SENT, "Sent",
            Meaning.DRAFTS, "Drafts",
            Meaning.SPAM, "Spam",
            Meaning.TRASH, "Trash");

    /** Gmail lets no account have a label of its own with these names, whatever its language. */
    private static final Pattern RESERVED = Pattern.compile("Inbox|Sent|Drafts|Spam|Trash|Unread|Starred|Important");

    /** Gmail keeps the keywords that IMAP clients set as labels. */
    private static final String IMAP_KEYWORD = "IMAP_";

    private record Label(String name, boolean quoted) {}

    /** A system folder gets its English name. A translated system label that {@code isRestricted} is a folder of its own name. */
    static GmailLabels read(String header, TakeoutLanguage ofFile, Predicate<String> isRestricted) {
        TakeoutLanguage language = ofFile.ofMail(unquotedIn(header));
        List<String> folders = new ArrayList<>();
        List<String> keywords = new ArrayList<>();
        List<String> lookalikes = new ArrayList<>();
        Map<String, String> translations = new HashMap<>();
        Boolean seen = null;
        boolean flagged = false;
        for (Label label : labelsIn(header)) {
            String name = label.name();
            Meaning meaning = (RESERVED.matcher(name).matches() ? TakeoutLanguage.ENGLISH : language)
                    .meaningOf(name)
                    // Takeout itself quotes a category whose name holds quotes or a comma.
                    .filter(found -> !label.quoted() || (found == Meaning.CATEGORY && needsQuotes(name)))
                    .orElse(null);
            boolean keepsName =
                    meaning != null && TakeoutLanguage.ENGLISH.meaningOf(name).isEmpty() && isRestricted.test(name);
            if (keepsName) {
                folders.add(name);
            }
            switch (meaning) {
                case null -> {
                    if (!label.quoted() && name.startsWith(IMAP_KEYWORD)) {
                        keywords.add(name.substring(IMAP_KEYWORD.length()));
                    } else {
                        folders.add(name);
                        if (TakeoutLanguage.anyKnows(name)) {
                            lookalikes.add(name);
                        }
                    }
                }
                case UNREAD -> seen = false;
                case OPENED -> seen = requireNonNullElse(seen, true);
                case STARRED -> flagged = true;
                case IMPORTANT, CATEGORY ->
                    keywords.add(name.replaceAll("[\"“”«»]", "").strip().replaceAll("[\\h:：,]+", "_"));
                case ARCHIVED -> {}
                case INBOX, SENT, DRAFTS, SPAM, TRASH -> {
                    if (!keepsName) {
                        String folder = requireNonNull(FOLDERS.get(meaning));
                        folders.add(folder);
                        translations.put(folder, name);
                    }
                }
            }
        }
        return new GmailLabels(
                folders.isEmpty() ? List.of("Archive") : folders, seen, flagged, keywords, lookalikes, translations);
    }

    /** The labels that may be Gmail's own. */
    static List<String> unquotedIn(String header) {
        return labelsIn(header).stream()
                .filter(label -> !label.quoted())
                .map(Label::name)
                .toList();
    }

    static String write(List<String> folders, MailFlags flags) {
        return Streams.concat(
                        folders.stream().distinct().map(GmailLabels::labelOf),
                        Stream.of(flags.seen() ? "Opened" : "Unread"),
                        Stream.of("Starred").filter(unused -> flags.flagged()))
                .collect(joining(","));
    }

    private static List<Label> labelsIn(String header) {
        return LABEL.matcher(header)
                .results()
                .limit(MAX_LABELS)
                .map(found -> found.group(1) != null
                        ? new Label(found.group(1).replace("\"\"", "\"").strip(), true)
                        : new Label(found.group(2).strip(), false))
                .filter(label -> !label.name().isEmpty())
                .toList();
    }

    /** A folder that would be read back as something else is written in quotes. */
    private static String labelOf(String path) {
        if (FOLDERS.containsValue(path)) {
            return path.equals("INBOX") ? "Inbox" : path;
        }
        return needsQuotes(path) || path.startsWith(IMAP_KEYWORD) || TakeoutLanguage.anyKnows(path)
                ? '"' + path.replace("\"", "\"\"") + '"'
                : path;
    }

    private static boolean needsQuotes(String name) {
        return name.contains(",") || name.contains("\"");
    }
}
