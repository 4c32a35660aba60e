package org.mailfathom.team;

import com.google.common.collect.Lists;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.mailfathom.platform.blobs.AttachedFile;
import org.mailfathom.platform.blobs.StoredFile;
import org.mailfathom.platform.core.Refusal;
import org.mailfathom.platform.core.UntrustedTextCleaner;

/** What a post or a comment says, in Markdown, and its files. */
public record PostContent(String text, List<AttachedFile> files) {
    /**
     * Checks the limits. Characters that a person would not see are dropped, so that a colleague's agent reads only what
     * the colleague does. A file that is given twice is kept once.
     */
    static PostContent checked(PostRef target, String text, List<AttachedFile> files) {
        String visible = UntrustedTextCleaner.clean(text).text().stripTrailing();
        PostLimits.checkLength(visible, target);
        Set<String> seen = new HashSet<>();
        List<AttachedFile> distinct = files.stream()
                .filter(file -> seen.add(PostAttachment.digestOf(file)))
                .toList();
        PostLimits.checkFileCount(distinct.size());
        PostLimits.checkFileBytes(
                distinct.stream().mapToLong(file -> file.content().sizeBytes()).sum());
        if (UntrustedTextCleaner.isBlank(visible) && distinct.isEmpty()) {
            throw Refusal.invalidArgument("The " + target.noun() + " is empty. Give it a text or a file.");
        }
        return new PostContent(visible, distinct);
    }

    List<StoredFile> storedFiles() {
        return Lists.transform(files, AttachedFile::content);
    }

    List<String> fileNames() {
        return Lists.transform(files, AttachedFile::fileName);
    }

    /** Whether a reader would see no difference, although the files may be stored twice. */
    boolean looksLike(PostContent other) {
        return text.equals(other.text)
                && Lists.transform(files, PostAttachment::digestOf)
                        .equals(Lists.transform(other.files, PostAttachment::digestOf));
    }
}
