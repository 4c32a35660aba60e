package org.mailfathom.platform.database;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import com.google.common.io.MoreFiles;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.util.Arrays;
import org.h2.mvstore.DataUtils;
import org.h2.mvstore.MVStoreException;
import org.h2.store.fs.encrypt.FileEncrypt;
import org.h2.store.fs.encrypt.FilePathEncrypt;
import org.mailfathom.platform.config.Home;
import org.mailfathom.platform.core.DurableFiles;
import org.mailfathom.platform.encryption.DataKey;

/** Encrypts or decrypts H2's file, block by block as H2 itself would. The database must be closed. */
public record DatabaseFileConversion(Home home, DataKey key) {
    private static final byte[] ENCRYPTED_START = "H2encrypt".getBytes(US_ASCII);

    /** Whether the file is there and encrypted. Closing it releases this process's lock on it. */
    public static boolean isEncrypted(Home home) throws IOException {
        Path file = H2DatabaseFile.of(home).path();
        return Files.exists(file)
                && Arrays.equals(
                        MoreFiles.asByteSource(file)
                                .slice(0, ENCRYPTED_START.length)
                                .read(),
                        ENCRYPTED_START);
    }

    /** Replaces the file in one step, unless it is in that form already. */
    public void run(boolean encrypting) throws IOException {
        Path file = H2DatabaseFile.of(home).path();
        if (Files.notExists(file) || isEncrypted(home) == encrypting) {
            return;
        }
        if (H2JournalFilePath.journalOf(file).toFile().length() > 0) {
            throw new IOException("The database was not closed cleanly, and so is left as it is. Run this again");
        }
        DurableFiles.replaceWithFile(file, part -> {
            try (FileChannel from = open(file, !encrypting, READ);
                    FileChannel to = open(part, encrypting, READ, WRITE)) {
                ByteBuffer blocks = ByteBuffer.allocate(256 * FileEncrypt.BLOCK_SIZE);
                for (long at = 0; at < from.size(); at += blocks.limit()) {
                    blocks.clear().limit((int) Math.min(blocks.capacity(), from.size() - at));
                    DataUtils.readFully(from, at, blocks);
                    DataUtils.writeFully(to, at, blocks);
                }
            } catch (MVStoreException e) {
                throw new IOException("The database's file could not be copied", e);
            }
        });
    }

    private FileChannel open(Path file, boolean encrypted, OpenOption... options) throws IOException {
        FileChannel stored = FileChannel.open(file, options);
        return encrypted
                ? new FileEncrypt(
                        file.toString(),
                        FilePathEncrypt.getPasswordBytes(key.databasePassword().toCharArray()),
                        stored)
                : stored;
    }
}
