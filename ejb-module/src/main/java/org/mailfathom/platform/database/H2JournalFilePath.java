package org.mailfathom.platform.database;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import org.h2.store.fs.FilePath;
import org.h2.store.fs.FilePathWrapper;

/** The file system that H2 is given, so that it opens its file as an {@link H2Journal}. H2 makes the instances. */
public final class H2JournalFilePath extends FilePathWrapper {
    private static final String SCHEME = "journal";
    private static final String DATABASE_SUFFIX = ".mv.db";

    /** H2's own channel that survives an interrupted thread. */
    private static final String UNINTERRUPTIBLE = "retry:";

    static Path journalOf(Path file) {
        return Path.of(withoutSuffix(file) + ".journal");
    }

    /**
     * What H2 calls the database in that file. Each statement that finds a database closed makes H2 forget its name, so the next
     * opening needs a name of its own, or a late statement would make H2 forget that one too.
     */
    static String nameOf(Path file, int opening) {
        FilePath.register(new H2JournalFilePath());
        return SCHEME + ":" + opening + ":" + withoutSuffix(file);
    }

    private static String withoutSuffix(Path file) {
        String name = file.toString();
        return name.substring(0, name.length() - DATABASE_SUFFIX.length());
    }

    @Override
    public String getScheme() {
        return SCHEME;
    }

    @Override
    protected String getPrefix() {
        return prefixOf(name);
    }

    @Override
    protected FilePath unwrap(String path) {
        return FilePath.get(path.substring(prefixOf(path).length()));
    }

    private static String prefixOf(String path) {
        return path.substring(0, path.indexOf(':', SCHEME.length() + 1) + 1);
    }

    @Override
    public FileChannel open(String mode) throws IOException {
        Path file = Path.of(getBase().toString());
        return file.toString().endsWith(DATABASE_SUFFIX)
                ? new H2Journal(file, journalOf(file), mode, H2JournalFilePath::openUninterruptibly)
                : super.open(mode);
    }

    private static FileChannel openUninterruptibly(Path file, String mode) throws IOException {
        return FilePath.get(UNINTERRUPTIBLE + file).open(mode);
    }
}
