package org.mailfathom.platform.documents;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** Joins a container's own text with those of its files, each under its name. */
final class ContainerText {
    /** With less room than this, a file is only named. */
    private static final int MIN_ROOM = 100;

    /** What a container says of itself: the first of these that it, or one of its files, gives cause for. */
    private static final List<ExtractionStatus> BY_IMPORTANCE = List.of(
            ExtractionStatus.UNPACK_LIMIT,
            ExtractionStatus.INNER_SCANNED,
            ExtractionStatus.TOO_COMPLEX,
            ExtractionStatus.DAMAGED,
            ExtractionStatus.UNKNOWN_COMPRESSION,
            ExtractionStatus.INNER_ENCRYPTED,
            ExtractionStatus.INNER_UNREAD,
            ExtractionStatus.RECOGNIZED_CUT,
            ExtractionStatus.CUT,
            ExtractionStatus.RECOGNIZED);

    private final StringBuilder text;
    private final List<InnerFile> files = new ArrayList<>();
    private final Set<ExtractionStatus> statuses;
    private int charactersLeft;
    private long bytesToCome;

    ContainerText(ExtractedText own, InnerFileCollector collector) {
        text = new StringBuilder(own.text());
        statuses = EnumSet.of(collector.isCutOff() ? ExtractionStatus.UNPACK_LIMIT : own.legibility());
        charactersLeft = ExtractedText.MAX_LENGTH - own.text().length();
        bytesToCome = collector.list().stream()
                .mapToLong(member -> member.file().sizeBytes())
                .sum();
    }

    boolean isFull() {
        return charactersLeft < MIN_ROOM;
    }

    /** Takes each member in turn. A long text leaves up to half of the room to the files after it. */
    void add(InnerFileCollector.Member member, ExtractedText read) {
        ReadableFile file = member.file();
        bytesToCome -= file.sizeBytes();
        ExtractedText kept = read.cutTo((int) Math.max(charactersLeft / 2, charactersLeft - bytesToCome));
        charactersLeft -= kept.text().length();
        boolean unpacked = member.status() == ExtractionStatus.READ;
        ExtractionStatus status = unpacked ? kept.legibility() : member.status();
        text.append(text.isEmpty() ? "" : "\n\n")
                .append("=== ")
                .append(file.fileName())
                .append(" ===\n");
        files.add(new InnerFile(
                file.fileName(),
                file.contentType(),
                file.sizeBytes(),
                unpacked,
                status,
                text.length(),
                kept.text().length(),
                kept.files()));
        text.append(kept.text());
        statuses.add(seenFromOutside(status));
        if (unpacked) {
            // Cutting the text has replaced its own status, which may ask for OCR.
            statuses.add(seenFromOutside(read.legibility()));
        }
    }

    ExtractedText finish() {
        return new ExtractedText(
                BY_IMPORTANCE.stream().filter(statuses::contains).findFirst().orElse(ExtractionStatus.READ),
                text.toString(),
                List.copyOf(files));
    }

    private static ExtractionStatus seenFromOutside(ExtractionStatus inner) {
        return switch (inner) {
            case OVERSIZED -> ExtractionStatus.UNPACK_LIMIT;
            case ENCRYPTED -> ExtractionStatus.INNER_ENCRYPTED;
            case DAMAGED, TOO_COMPLEX, UNKNOWN_COMPRESSION -> ExtractionStatus.INNER_UNREAD;
            default -> inner.awaitsOcr() ? ExtractionStatus.INNER_SCANNED : inner;
        };
    }
}
