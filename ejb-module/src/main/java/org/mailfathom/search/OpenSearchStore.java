package org.mailfathom.search;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Throwables;
import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Collection;
import java.util.Optional;
import java.util.UUID;
import java.util.logging.Logger;
import org.mailfathom.config.Home;
import org.mailfathom.config.OpenSearchSettings;
import org.mailfathom.database.Database;
import org.mailfathom.kernel.Directories;
import org.mailfathom.kernel.Json;
import org.mailfathom.kernel.ResourceText;

/**
 * The index in OpenSearch, which several nodes may write at once. Each change takes a version before it reads the
 * database, and OpenSearch keeps the highest. So a node that was held up overwrites nothing newer.
 */
final class OpenSearchStore implements IndexStore {
    private static final Logger LOG = Logger.getLogger(OpenSearchStore.class.getName());

    private static final Duration CHECK_EVERY = Duration.ofMinutes(1);

    private final OpenSearchSettings settings;
    private final Stems stemmer = Stems.forIndexing();
    private final Home home;
    private final Database database;
    private final OpenSearchLine line;

    /** An alias, since a write through one never makes a missing index by itself. */
    private volatile String name = "";

    private volatile boolean lost;
    private volatile long nextCheck = System.nanoTime();

    OpenSearchStore(OpenSearchSettings settings, Home home, Database database) {
        this.settings = settings;
        this.home = home;
        this.database = database;
        this.line = new OpenSearchLine(settings);
    }

    @Override
    public synchronized void open() throws IOException {
        // No erasure would reach what Lucene has left in the home.
        Directories.delete(home.index());
        check();
    }

    private synchronized void check() throws IOException {
        Optional<String> known = database.call(OpenSearchIndexRow::nameIn);
        if (known.isEmpty() || !isUsable(known.get())) {
            replace(known);
        }
        name = database.call(OpenSearchIndexRow::nameIn).orElseThrow();
        lost = false;
        nextCheck = System.nanoTime() + CHECK_EVERY.toNanos();
    }

    @Override
    public void mend() throws IOException {
        if (lost || System.nanoTime() - nextCheck >= 0) {
            check();
        }
    }

    @Override
    public IndexProgress progress(Collection<String> accountIds) {
        IndexProgress progress = database.call(transaction -> OpenSearchIndexRow.progress(transaction, accountIds));
        name = progress.source();
        return progress;
    }

    @Override
    public <T> T read(Reader<T> reader) throws IOException {
        try {
            return reader.read(new OpenSearchView(line, name));
        } catch (IOException | UncheckedIOException e) {
            note(e);
            throw e;
        }
    }

    @Override
    public synchronized void write(Collection<String> accountIds, Change change) throws IOException {
        mend();
        IndexProgress before = progress(accountIds);
        var writer = new OpenSearchWriter(
                line, stemmer, before.source(), () -> database.call(OpenSearchIndexRow::nextVersion));
        try {
            IndexProgress after = change.apply(writer, before);
            long version = writer.finish();
            if (!after.equals(before)) {
                database.run(transaction -> OpenSearchIndexRow.advance(transaction, before, after, version));
            }
        } catch (IOException e) {
            note(e);
            throw e;
        }
    }

    /** A merge can take hours, and is left to the cluster. */
    @Override
    public void expunge() throws IOException {
        line.call("POST", name + "/_flush", null);
        line.call("POST", name + "/_forcemerge?only_expunge_deletes=true&wait_for_completion=false", null);
    }

    @Override
    public void close() throws IOException {
        line.close();
    }

    private void note(Exception failure) {
        if (Throwables.getRootCause(failure) instanceof OpenSearchLine.Refused refused && refused.isIndexMissing()) {
            lost = true;
        }
    }

    private boolean isUsable(String known) throws IOException {
        try {
            if (line.call("GET", known + "/_mapping", null)
                            .findPath("_meta")
                            .path("format")
                            .asInt()
                    != EmailDocument.FORMAT) {
                line.call("DELETE", known + "-mail", null);
                return false;
            }
            long written = database.call(transaction -> OpenSearchIndexRow.versionOf(transaction, known));
            long highest = new OpenSearchView(line, known).highestVersion();
            if (highest < written) {
                LOG.warning("The index in OpenSearch has been put back to an earlier state, and is built anew");
                line.call("DELETE", known + "-mail", null);
                return false;
            }
            // It has outlived a database that was put back to an earlier state, or another copy of that writes to it.
            if (highest >= database.call(OpenSearchIndexRow::nextVersion)) {
                OpenSearchIndexRow.reportAbandoned(known);
                return false;
            }
            return true;
        } catch (OpenSearchLine.Refused refused) {
            if (!refused.isIndexMissing()) {
                throw refused;
            }
            LOG.warning("The index is missing in OpenSearch, and is built anew");
            return false;
        }
    }

    /** Of two nodes that do this at once, one takes its own back. */
    private void replace(Optional<String> unusable) throws IOException {
        String fresh =
                settings.indexPrefix() + "-" + UUID.randomUUID().toString().substring(0, 8);
        var definition =
                (ObjectNode) Json.MAPPER.readTree(ResourceText.of(OpenSearchStore.class, "opensearch-index.json"));
        definition.withObject("/settings").put("number_of_shards", settings.shards());
        definition.withObject("/mappings/_meta").put("format", EmailDocument.FORMAT);
        definition.withObject("/aliases").putObject(fresh);
        line.call("PUT", fresh + "-mail", definition);
        boolean first = database.call(transaction -> {
            transaction.excludeOtherNodes("index");
            Optional<String> now = OpenSearchIndexRow.nameIn(transaction);
            if (now.isPresent() && !now.equals(unusable)) {
                return false;
            }
            OpenSearchIndexRow.begin(transaction, fresh);
            return true;
        });
        if (!first) {
            line.call("DELETE", fresh + "-mail", null);
        }
    }
}
