package org.mailfathom.platform.database;

import java.util.AbstractCollection;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.Iterator;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.h2.mvstore.MVMap;

/**
 * H2's table of open maps, in an order that makes what it stores recoverable. H2 takes the maps one after another while other
 * transactions write, and these log a change before they make it. If a log were taken before a table, the file could hold an
 * uncommitted row that no recovery takes back, and that a later transaction sees as its own.
 */
final class H2UndoLogsLast extends ConcurrentHashMap<Integer, MVMap<?, ?>> {
    private static final long serialVersionUID = 1;

    H2UndoLogsLast(Map<Integer, MVMap<?, ?>> maps) {
        super(maps);
    }

    @Override
    public Collection<MVMap<?, ?>> values() {
        Collection<MVMap<?, ?>> maps = super.values();
        return new AbstractCollection<>() {
            @Override
            public int size() {
                return maps.size();
            }

            @Override
            public Iterator<MVMap<?, ?>> iterator() {
                return new Reordering(maps.iterator());
            }
        };
    }

    private final class Reordering implements Iterator<MVMap<?, ?>> {
        private final Iterator<MVMap<?, ?>> maps;
        private final Deque<MVMap<?, ?>> undoLogs = new ArrayDeque<>();
        private int lastId;

        Reordering(Iterator<MVMap<?, ?>> maps) {
            this.maps = maps;
        }

        @Override
        public boolean hasNext() {
            return maps.hasNext() || !undoLogs.isEmpty();
        }

        @Override
        public MVMap<?, ?> next() {
            while (maps.hasNext()) {
                MVMap<?, ?> map = maps.next();
                if (!H2Internals.isUndoLog(map)) {
                    lastId = map.getId();
                    return map;
                }
                undoLogs.add(map);
            }
            MVMap<?, ?> undoLog = undoLogs.remove();
            lastId = undoLog.getId();
            return undoLog;
        }

        @Override
        public void remove() {
            H2UndoLogsLast.this.remove(lastId);
        }
    }
}
