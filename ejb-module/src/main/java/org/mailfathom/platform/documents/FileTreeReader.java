package org.mailfathom.platform.documents;

import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.function.Supplier;

/** Reads one file with all that lies within it, under one budget. */
final class FileTreeReader {
    private static final int MAX_SCANS = 500;

    private final FileOpener opener;
    private final Supplier<Spool> spools;
    private final TextRecognizer recognizer;
    private final UnpackBudget budget = new UnpackBudget();
    private int scans;

    FileTreeReader(FileOpener opener, Supplier<Spool> spools, TextRecognizer recognizer) {
        this.opener = opener;
        this.spools = spools;
        this.recognizer = recognizer;
    }

    /** The outermost file has depth 0. */
    ExtractedText read(ReadableFile file, int depth) throws IOException {
        Spool spool = spools.get();
        // With no budget, a container at the last level gives its own text and nothing else.
        try (var collector =
                new InnerFileCollector(depth < UnpackBudget.MAX_DEPTH ? budget : UnpackBudget.spent(), spool)) {
            ExtractedText own = opener.open(file, collector, spool);
            if (collector.list().isEmpty() && !collector.isCutOff()) {
                return own.legibility().awaitsOcr() ? recognize(file, own) : own;
            }
            var text = new ContainerText(own, collector);
            for (InnerFileCollector.Member member : collector.list()) {
                if (member.status() != ExtractionStatus.READ && member.file().sizeBytes() == 0) {
                    text.add(member, ExtractedText.none(member.status()));
                } else {
                    text.add(
                            member,
                            text.isFull() ? ExtractedText.none(ExtractionStatus.CUT) : read(member.file(), depth + 1));
                }
            }
            return text.finish();
        }
    }

    private ExtractedText recognize(ReadableFile file, ExtractedText read) throws IOException {
        return !recognizer.equals(TextRecognizer.NONE) && ++scans > MAX_SCANS
                ? new ExtractedText(ExtractionStatus.RECOGNIZED_CUT, read.text())
                : recognizer.recognize(file.content(), file.fileName(), read);
    }

    /** The path has the index of a member for each level. */
    void copy(ReadableFile file, List<Integer> path, OutputStream out) throws IOException {
        if (path.isEmpty()) {
            file.content().writeTo(out);
            return;
        }
        Spool spool = spools.get();
        try (var collector = new InnerFileCollector(new UnpackBudget(), spool)) {
            ExtractionStatus status = opener.open(file, collector, spool).legibility();
            int index = path.getFirst();
            if (index >= collector.list().size() || collector.list().get(index).status() != ExtractionStatus.READ) {
                throw new IOException("A file could not be unpacked again. " + status.explanation());
            }
            copy(collector.list().get(index).file(), path.subList(1, path.size()), out);
        }
    }
}
