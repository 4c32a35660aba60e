package org.mailfathom.platform.search.lucene;

import com.google.common.io.MoreFiles;
import com.google.common.primitives.Ints;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.apache.lucene.codecs.CodecUtil;
import org.mailfathom.platform.config.Home;
import org.mailfathom.platform.core.DurableFiles;
import org.mailfathom.platform.encryption.DataKey;
import org.mailfathom.platform.encryption.DecryptionException;

/** Encrypts or decrypts the files of a stopped home's indexes, each in one step. That is much quicker than to build them anew. */
public record IndexFileConversion(Home home, DataKey key) {
    /** A file that is in neither form was being written when a server was killed, or is damaged, and is deleted. */
    public void run(boolean encrypting) throws IOException {
        if (Files.notExists(home.index())) {
            return;
        }
        List<Path> files;
        try (Stream<Path> all = Files.walk(home.index(), FileVisitOption.FOLLOW_LINKS)) {
            files = all.filter(Files::isRegularFile).toList();
        }
        for (Path file : files) {
            if (DurableFiles.isPart(file)) {
                Files.deleteIfExists(file);
            } else {
                convert(file, encrypting);
            }
        }
    }

    private void convert(Path file, boolean encrypting) throws IOException {
        try {
            if (isPlain(file)) {
                if (encrypting) {
                    DurableFiles.replaceWithFile(
                            file, part -> MoreFiles.asByteSource(file).copyTo(key.sink(part)));
                }
            } else if (encrypting) {
                key.source(file).copyTo(OutputStream.nullOutputStream());
            } else {
                DurableFiles.replace(file, key.source(file)::copyTo);
            }
        } catch (DecryptionException unreadable) {
            Files.delete(file);
        }
    }

    private static boolean isPlain(Path file) throws IOException {
        return Arrays.equals(
                MoreFiles.asByteSource(file).slice(0, Integer.BYTES).read(), Ints.toByteArray(CodecUtil.CODEC_MAGIC));
    }
}
