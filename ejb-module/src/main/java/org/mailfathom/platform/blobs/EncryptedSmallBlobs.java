package org.mailfathom.platform.blobs;

import com.google.common.collect.Maps;
import java.io.IOException;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.mailfathom.platform.encryption.Encryption;

/** Encrypts each small blob before its backend sees it. */
record EncryptedSmallBlobs(SmallBlobs stored, Encryption encryption) implements SmallBlobs {
    @Override
    public int maxStreamBytes() {
        return stored.maxStreamBytes();
    }

    @Override
    public List<Long> write(List<byte[]> blobs, Consumer<List<Long>> beforeWriting) throws IOException {
        return stored.write(blobs.stream().map(encryption::encrypt).toList(), beforeWriting);
    }

    @Override
    public void restore(SortedMap<Long, byte[]> blobs) throws IOException {
        stored.restore(new TreeMap<>(Maps.transformValues(blobs, encryption::encrypt)));
    }

    @Override
    public Map<Long, byte[]> read(Collection<Long> ids) throws IOException {
        Map<Long, byte[]> found = HashMap.newHashMap(ids.size());
        stored.read(ids).forEach((id, bytes) -> encryption.decrypt(bytes).ifPresent(plain -> found.put(id, plain)));
        return found;
    }

    @Override
    public long[] ids() throws IOException {
        return stored.ids();
    }

    @Override
    public void remove(long[] ids, boolean thorough) throws IOException {
        stored.remove(ids, thorough);
    }

    @Override
    public void close() throws IOException {
        stored.close();
    }
}
