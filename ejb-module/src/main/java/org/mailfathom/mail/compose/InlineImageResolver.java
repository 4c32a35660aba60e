package org.mailfathom.mail.compose;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jsoup.parser.Parser;
import org.mailfathom.mail.compose.OutgoingMessage.InlineImage;
import org.mailfathom.platform.attachments.Pictures;
import org.mailfathom.platform.blobs.AttachedFile;
import org.mailfathom.platform.blobs.FileStore;
import org.mailfathom.platform.core.Refusal;
import org.mailfathom.platform.core.Texts;
import org.mailfathom.platform.core.UntrustedTextCleaner;

/** Binds each {@code <img src="cid:…">} of a mail's sanitized HTML to one of its files, by attachmentId or by file name. */
final class InlineImageResolver {
    /** Sanitized HTML has no other angle bracket than those of its tags, and quotes each attribute. */
    private static final Pattern SOURCE = Pattern.compile("(?i)(<img\\b[^<>]*? src=\")cid:([^\"]*+)");

    private final List<AttachedFile> files;
    private final Map<String, Integer> known;
    private final FileStore store;
    private final Map<String, InlineImage> images = new LinkedHashMap<>();

    /** {@code known} gives the positions of the files that have another reference than their names. */
    InlineImageResolver(List<AttachedFile> files, Map<String, Integer> known, FileStore store) {
        this.files = new ArrayList<>(files);
        this.known = known;
        this.store = store;
    }

    /** Gives the HTML with each file's Content-ID in place of its reference. */
    String resolve(String html) {
        return SOURCE.matcher(html).replaceAll(source -> {
            InlineImage image = images.computeIfAbsent(decoded(requireNonNull(source.group(2))), this::find);
            return "$1cid:" + files.get(image.file()).contentId();
        });
    }

    /** A picture that is shown has the type of its bytes. */
    List<AttachedFile> files() {
        return List.copyOf(files);
    }

    List<InlineImage> images() {
        return List.copyOf(images.values());
    }

    private InlineImage find(String reference) {
        int index = known.get(reference) instanceof Integer position ? position : named(reference);
        AttachedFile picture = Pictures.typed(files.get(index), store);
        if (!Pictures.isPicture(picture.mediaType())) {
            throw refused(reference, "is no PNG, JPEG, GIF or WebP picture. Leave it as an ordinary attachment");
        }
        files.set(index, picture);
        return new InlineImage(reference, index);
    }

    private int named(String name) {
        List<Integer> found = IntStream.range(0, files.size())
                .filter(index -> Texts.caseless(files.get(index).fileName()).equals(Texts.caseless(name)))
                .boxed()
                .toList();
        if (found.isEmpty()) {
            throw refused(
                    name,
                    "is not attached. After cid:, write an attachmentId that is in attachments, or that file's name");
        }
        if (found.stream().map(index -> files.get(index).contentId()).distinct().count() > 1) {
            throw refused(name, "is the name of several attachments. After cid:, write the attachmentId");
        }
        return found.getFirst();
    }

    private static String decoded(String written) {
        String url = Parser.unescapeEntities(written, true);
        try {
            return URLDecoder.decode(url.replace("+", "%2B"), UTF_8);
        } catch (IllegalArgumentException barePercentSign) {
            return url;
        }
    }

    private static Refusal refused(String reference, String fault) {
        return Refusal.invalidArgument("htmlBody shows \"cid:"
                + Texts.abbreviated(UntrustedTextCleaner.line(reference), 120) + "\", which " + fault + ".");
    }
}
