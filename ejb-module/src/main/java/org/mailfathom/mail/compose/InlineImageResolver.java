package org.mailfathom.mail.compose;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jsoup.parser.Parser;
import org.jspecify.annotations.Nullable;
import org.mailfathom.mail.compose.OutgoingMessage.InlineImage;
import org.mailfathom.platform.attachments.Pictures;
import org.mailfathom.platform.blobs.AttachedFile;
import org.mailfathom.platform.blobs.FileStore;
import org.mailfathom.platform.core.Texts;
import org.mailfathom.platform.core.UntrustedTextCleaner;

/**
 * Binds each {@code <img src="cid:…">} of a mail's sanitized HTML to one of its files, by attachmentId or by file name.
 * An image that names no picture is removed, like any other image.
 */
final class InlineImageResolver {
    /** Sanitized HTML has no other angle bracket than those of its tags, and quotes each attribute. */
    private static final Pattern IMAGE = Pattern.compile("(?i)(<img\\b[^<>]*? src=\")cid:([^\"]*+)([^<>]*+>)");

    private final List<AttachedFile> files;
    private final Map<String, Integer> known;
    private final FileStore store;
    private final Map<String, InlineImage> images = new LinkedHashMap<>();

    /** Why an image was removed, by its reference. */
    private final Map<String, String> faults = new LinkedHashMap<>();

    /** {@code known} gives the positions of the files that have another reference than their names. */
    InlineImageResolver(List<AttachedFile> files, Map<String, Integer> known, FileStore store) {
        this.files = new ArrayList<>(files);
        this.known = known;
        this.store = store;
    }

    /** Gives the HTML with each file's Content-ID in place of its reference. */
    OutgoingTextAndHtml resolve(OutgoingTextAndHtml body) {
        return body.html() instanceof String html
                ? body.withHtml(IMAGE.matcher(html).replaceAll(this::replacement))
                : body;
    }

    /** A picture that is shown has the type of its bytes. */
    List<AttachedFile> files() {
        return List.copyOf(files);
    }

    List<InlineImage> images() {
        return List.copyOf(images.values());
    }

    /** Says why the first image was removed, and how many others were. It is null if none was. */
    @Nullable
    String notice() {
        if (faults.isEmpty()) {
            return null;
        }
        Map.Entry<String, String> first = faults.entrySet().iterator().next();
        return "The image \"cid:" + Texts.abbreviated(UntrustedTextCleaner.line(first.getKey()), 120)
                + "\" was removed from htmlBody, since it " + first.getValue() + "."
                + (faults.size() > 1 ? " Other images removed: " + (faults.size() - 1) + "." : "")
                + " After cid:, write the attachmentId of an attached picture.";
    }

    private String replacement(MatchResult tag) {
        String reference = decoded(requireNonNull(tag.group(2)));
        if (!images.containsKey(reference) && !faults.containsKey(reference)) {
            bind(reference);
        }
        return images.get(reference) instanceof InlineImage image
                ? "$1cid:" + files.get(image.file()).contentId() + "$3"
                : "";
    }

    private void bind(String reference) {
        List<Integer> found = known.get(reference) instanceof Integer position ? List.of(position) : named(reference);
        if (found.isEmpty()) {
            faults.put(reference, "is not attached");
            return;
        }
        if (found.stream().map(index -> files.get(index).contentId()).distinct().count() > 1) {
            faults.put(reference, "has the name of several attachments");
            return;
        }
        int index = found.getFirst();
        AttachedFile picture = Pictures.typed(files.get(index), store);
        if (Pictures.isPicture(picture.mediaType())) {
            files.set(index, picture);
            images.put(reference, new InlineImage(reference, index));
        } else {
            faults.put(reference, "is no PNG, JPEG, GIF or WebP picture");
        }
    }

    private List<Integer> named(String name) {
        String wanted = Texts.caseless(name);
        return IntStream.range(0, files.size())
                .filter(index -> Texts.caseless(files.get(index).fileName()).equals(wanted))
                .boxed()
                .toList();
    }

    private static String decoded(String written) {
        String url = Parser.unescapeEntities(written, true);
        try {
            return URLDecoder.decode(url.replace("+", "%2B"), UTF_8);
        } catch (IllegalArgumentException barePercentSign) {
            return url;
        }
    }
}
