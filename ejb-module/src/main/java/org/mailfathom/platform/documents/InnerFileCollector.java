package org.mailfathom.platform.documents;

import static java.util.stream.Collectors.joining;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.io.ByteSource;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import org.mailfathom.platform.core.Texts;
import org.mailfathom.platform.core.UntrustedTextCleaner;
import org.mailfathom.platform.core.WritableBytes;

/** Collects the files that one container holds, as far as the limits allow, and keeps their bytes until it is closed. */
public final class InnerFileCollector implements Closeable {
    private static final int MAX_NAME_LENGTH = 200;
    private static final int SMALL_BYTES = 64 << 10;

    /** Its content is whole only if the status is {@code READ}. */
    record Member(ReadableFile file, ExtractionStatus status) {}

    private final UnpackBudget budget;
    private final Spool spool;
    private final List<Member> members = new ArrayList<>();
    private boolean cutOff;

    InnerFileCollector(UnpackBudget budget, Spool spool) {
        this.budget = budget;
        this.spool = spool;
    }

    /** Takes a file that is no larger than its container. */
    public void add(String fileName, String contentType, InputStream content) throws IOException {
        cutOff |= budget.files() <= 0 || budget.bytes() <= 0;
        if (!cutOff) {
            byte[] start = content.readNBytes(SMALL_BYTES);
            ByteSource bytes = spool.hold(
                    out -> {
                        out.write(start);
                        content.transferTo(out);
                    },
                    start.length < SMALL_BYTES ? start.length : UnpackBudget.MAX_FILE_BYTES);
            long size = bytes.size();
            budget.spend(1, size);
            members.add(new Member(
                    new ReadableFile(cleanName(fileName), contentType, size, bytes::copyTo), ExtractionStatus.READ));
        }
    }

    /** Takes a file for which the budget has been spent already. */
    void add(String fileName, long sizeBytes, ExtractionStatus status, WritableBytes content) throws IOException {
        String name = cleanName(fileName);
        members.add(new Member(
                new ReadableFile(name, MediaTypes.ofName(name), sizeBytes, spool.hold(content, sizeBytes)::copyTo),
                status));
    }

    UnpackBudget budget() {
        return budget;
    }

    List<Member> list() {
        return members;
    }

    /** Whether a limit was reached, so that it takes no more. */
    public boolean isCutOff() {
        return cutOff;
    }

    @Override
    public void close() throws IOException {
        spool.close();
    }

    /** One line with slashes between its folders. A long name keeps its end. */
    private static String cleanName(String fileName) {
        String name = Splitter.on(CharMatcher.anyOf("/\\"))
                .splitToStream(UntrustedTextCleaner.line(fileName))
                .filter(segment -> !CharMatcher.anyOf(". ").matchesAllOf(segment))
                .collect(joining("/"));
        return name.isEmpty()
                ? "file"
                : name.substring(Texts.boundary(name, Math.max(0, name.length() - MAX_NAME_LENGTH)));
    }
}
