package org.mailfathom.platform.search.lucene;

import com.google.common.collect.Iterables;
import com.google.common.io.MoreFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.store.Directory;
import org.apache.lucene.store.FSDirectory;
import org.mailfathom.platform.encryption.DataKey;
import org.mailfathom.platform.encryption.Encryption;
import org.mailfathom.platform.search.index.IndexProgress;

/** The indexes as their last commits left them on the disk. Looking at them takes no lock, so a server may be running. */
public record LuceneIndexFiles(boolean isRebuilding) {
    /** Verifies every checksum in the home's {@code index} directory, and throws if one is wrong. Empty where there is no index. */
    public static Optional<LuceneIndexFiles> inspect(Path top, Encryption encryption) throws IOException {
        List<IndexProgress> found = new ArrayList<>();
        if (Files.isDirectory(top)) {
            for (Path path : Iterables.concat(List.of(top), MoreFiles.listFiles(top))) {
                committedProgress(path, encryption).ifPresent(found::add);
            }
        }
        return found.isEmpty()
                ? Optional.empty()
                : Optional.of(new LuceneIndexFiles(found.stream()
                        .anyMatch(progress -> progress.rebuildBelow().isPresent())));
    }

    /** Whether the directory itself holds an index, sound or not. */
    public static boolean exist(Path path) throws IOException {
        return Files.isDirectory(path) && MoreFiles.listFiles(path).stream().anyMatch(Files::isRegularFile);
    }

    static Directory open(Path path, Encryption encryption) throws IOException {
        return encryption instanceof DataKey key
                ? new EncryptedDirectory(FSDirectory.open(path), key)
                : FSDirectory.open(path);
    }

    /** Verifies one index, as {@link #inspect} does. */
    static Optional<IndexProgress> committedProgress(Path path, Encryption encryption) throws IOException {
        if (!Files.isDirectory(path)) {
            return Optional.empty();
        }
        try (Directory directory = open(path, encryption)) {
            if (!DirectoryReader.indexExists(directory)) {
                return Optional.empty();
            }
            try (DirectoryReader reader = DirectoryReader.open(directory)) {
                for (LeafReaderContext segment : reader.leaves()) {
                    segment.reader().checkIntegrity();
                }
                return Optional.of(IndexProgress.of(reader.getIndexCommit().getUserData()));
            }
        }
    }
}
