package org.mailfathom.platform.documents;

/** What may still be unpacked from one file, with all that lies within it. {@link ExtractionStatus#UNPACK_LIMIT} names these limits. */
final class UnpackBudget {
    static final int MAX_DEPTH = 5;
    static final long MAX_FILE_BYTES = 50L << 20;

    private int files = 10_000;
    private long bytes = 200L << 20;

    static UnpackBudget spent() {
        var budget = new UnpackBudget();
        budget.spend(budget.files, budget.bytes);
        return budget;
    }

    int files() {
        return files;
    }

    long bytes() {
        return bytes;
    }

    void spend(int fileCount, long byteCount) {
        files -= fileCount;
        bytes -= byteCount;
    }
}
