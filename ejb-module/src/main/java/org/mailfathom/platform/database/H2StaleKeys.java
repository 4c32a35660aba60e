package org.mailfathom.platform.database;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.List;
import org.h2.mvstore.MVMap;
import org.h2.mvstore.Page;
import org.h2.mvstore.RootReference;
import org.jspecify.annotations.Nullable;

/**
 * The keys in the inner pages of an H2 index that no row has any more. An inner page separates its children by copies of keys,
 * and deleting a row leaves its copy there. A name or an address would thus outlive its erasure.
 */
final class H2StaleKeys<K, V> {
    private final H2Store store;
    private final MVMap<K, V> map;

    H2StaleKeys(H2Store store, MVMap<K, V> map) {
        this.store = store;
        this.map = map;
    }

    /** Replaces each by the first key of the child that follows it, which separates the children as well. */
    void replaceAll() {
        List<K> stale = new ArrayList<>();
        store.keepingPages(() -> collect(map.getRootPage(), stale));
        for (List<K> some : Lists.partition(stale, 500)) {
            store.keepingPages(() -> some.forEach(this::replace));
            store.commit();
        }
    }

    /** Returns the first key under the page, or null if the map is empty. */
    private @Nullable K collect(Page<K, V> page, List<K> stale) {
        if (page.isLeaf()) {
            return page.getKeyCount() == 0 ? null : page.getKey(0);
        }
        K first = collect(page.getChildPage(0), stale);
        for (int i = 0; i < page.getKeyCount(); i++) {
            if (compare(page.getKey(i), requireNonNull(collect(page.getChildPage(i + 1), stale))) != 0) {
                stale.add(page.getKey(i));
            }
        }
        return first;
    }

    /** As H2 changes a map: it copies the pages on the way, and puts the new root in place if nobody was quicker. */
    private void replace(K key) {
        while (true) {
            RootReference<K, V> root = map.getRoot();
            List<Page<K, V>> replaced = new ArrayList<>();
            Page<K, V> copy = without(key, root.root, replaced);
            if (copy == null) {
                return;
            }
            if (H2Internals.replaceRoot(root, copy)) {
                replaced.forEach(page -> page.removePage(root.version));
                return;
            }
            Thread.onSpinWait();
        }
    }

    /** Null if no inner page has the key. */
    private @Nullable Page<K, V> without(K key, Page<K, V> page, List<Page<K, V>> replaced) {
        if (page.isLeaf()) {
            return null;
        }
        int i = 0;
        while (i < page.getKeyCount() && compare(page.getKey(i), key) < 0) {
            i++;
        }
        Page<K, V> copy = page.copy();
        if (i < page.getKeyCount() && compare(page.getKey(i), key) == 0) {
            copy.setKey(i, firstKeyUnder(page.getChildPage(i + 1)));
        } else {
            Page<K, V> child = without(key, page.getChildPage(i), replaced);
            if (child == null) {
                return null;
            }
            copy.setChild(i, child);
        }
        replaced.add(page);
        return copy;
    }

    private K firstKeyUnder(Page<K, V> page) {
        return page.isLeaf() ? page.getKey(0) : firstKeyUnder(page.getChildPage(0));
    }

    private int compare(K one, K other) {
        return map.getKeyType().compare(one, other);
    }
}
