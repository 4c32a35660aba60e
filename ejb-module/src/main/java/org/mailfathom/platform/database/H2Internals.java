package org.mailfathom.platform.database;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import org.h2.mvstore.Chunk;
import org.h2.mvstore.FileStore;
import org.h2.mvstore.MVMap;
import org.h2.mvstore.MVStore;
import org.h2.mvstore.Page;
import org.h2.mvstore.RootReference;
import org.h2.mvstore.SingleFileStore;
import org.h2.schema.Sequence;
import org.jspecify.annotations.Nullable;

/** All that we use of H2 2.3.232 and that is not public. With another release of H2, it fails at the first opening or in the tests. */
@SuppressWarnings("unchecked") // H2's own types, which reflection does not carry
final class H2Internals {
    private static final Field MAPS = field(MVStore.class, "maps");
    private static final Field CHUNKS = field(FileStore.class, "chunks");
    private static final Field LAYOUT = field(FileStore.class, "layout");
    private static final Field CHANNEL = field(SingleFileStore.class, "fileChannel");
    private static final Field ENCRYPTED_CHANNEL = field(SingleFileStore.class, "originalFileChannel");
    private static final Field SINGLE_WRITER = field(MVMap.class, "singleWriter");
    private static final Field MARGIN = field(Sequence.class, "margin");
    private static final Method OLDEST_VERSION = method(MVStore.class, "getOldestVersionToKeep");
    private static final Method READ_PAGE = method(MVMap.class, "readPage", long.class);
    private static final Method UPDATE_ROOT = method(RootReference.class, "updateRootPage", Page.class, long.class);
    private static final Method WRITE =
            method(FileStore.class, "writeFully", Chunk.class, long.class, ByteBuffer.class);

    private H2Internals() {}

    static H2Journal journalOf(MVStore store) {
        return (H2Journal) requireNonNullElse(
                get(ENCRYPTED_CHANNEL, store.getFileStore()), requireNonNull(get(CHANNEL, store.getFileStore())));
    }

    /** Every chunk that takes space in the file, whether or not it has live pages. */
    static List<Chunk<?>> chunksOf(MVStore store) {
        return List.copyOf(((Map<Integer, Chunk<?>>) requireNonNull(get(CHUNKS, store.getFileStore()))).values());
    }

    /** The map that lists the chunks and the other maps' roots. */
    static MVMap<?, ?> layoutOf(MVStore store) {
        return (MVMap<?, ?>) requireNonNull(get(LAYOUT, store.getFileStore()));
    }

    /** Lets the function replace the store's table of open maps. No other thread may be using the store. */
    static void replaceMaps(MVStore store, UnaryOperator<ConcurrentHashMap<Integer, MVMap<?, ?>>> replacement) {
        try {
            MAPS.set(store, replacement.apply((ConcurrentHashMap<Integer, MVMap<?, ?>>) MAPS.get(store)));
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }

    static boolean isUndoLog(MVMap<?, ?> map) {
        return (Boolean) requireNonNull(get(SINGLE_WRITER, map));
    }

    /** The value that the sequence would go on with after a crash, once it has been stored. */
    static long marginOf(Sequence sequence) {
        return (Long) requireNonNull(get(MARGIN, sequence));
    }

    /** Every statement that began before this version has ended. */
    static long oldestVersionInUse(MVStore store) {
        return (Long) requireNonNull(call(OLDEST_VERSION, store));
    }

    static <K, V> Page<K, V> readPage(MVMap<K, V> map, long position) {
        return (Page<K, V>) requireNonNull(call(READ_PAGE, map, position));
    }

    /** False if the map has changed since it had that root. */
    static <K, V> boolean replaceRoot(RootReference<K, V> root, Page<K, V> page) {
        return call(UPDATE_ROOT, root, page, 1L) != null;
    }

    static void write(MVStore store, long position, ByteBuffer bytes) {
        call(WRITE, store.getFileStore(), null, position, bytes);
    }

    private static @Nullable Object get(Field field, Object target) {
        try {
            return field.get(target);
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }

    private static @Nullable Object call(Method method, Object target, @Nullable Object... arguments) {
        try {
            return method.invoke(target, arguments);
        } catch (ReflectiveOperationException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(e);
        }
    }

    private static Field field(Class<?> type, String name) {
        try {
            Field field = type.getDeclaredField(name);
            field.setAccessible(true);
            return field;
        } catch (NoSuchFieldException e) {
            throw otherRelease(e);
        }
    }

    private static Method method(Class<?> type, String name, Class<?>... parameters) {
        try {
            Method method = type.getDeclaredMethod(name, parameters);
            method.setAccessible(true);
            return method;
        } catch (NoSuchMethodException e) {
            throw otherRelease(e);
        }
    }

    private static IllegalStateException otherRelease(ReflectiveOperationException e) {
        return new IllegalStateException("The H2 on the class path is not release 2.3.232", e);
    }
}
