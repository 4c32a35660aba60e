package org.mailfathom.platform.database;

import static java.util.Objects.requireNonNull;

import com.google.common.reflect.AbstractInvocationHandler;
import com.google.common.reflect.Reflection;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.util.concurrent.atomic.AtomicReference;
import org.h2.message.DbException;
import org.h2.mvstore.MVStoreException;
import org.jspecify.annotations.Nullable;
import org.mailfathom.platform.core.DiskFullErrors;

/**
 * Wraps a pooled connection to H2. It ends transactions by {@link H2Store}'s rules, opens a closed file again between them, and
 * refuses to write to a full disk. It unwraps to its {@link H2DatabaseFile}.
 */
final class ReopeningH2Connection implements InvocationHandler {
    private final H2DatabaseFile file;

    private H2DatabaseFile.Session session;
    private boolean autoCommit = true;
    private boolean closed;
    private boolean hasJustLockedRows;
    private boolean inTransaction;

    private ReopeningH2Connection(H2DatabaseFile file) throws SQLException {
        this.file = file;
        this.session = file.connect();
    }

    static Connection to(H2DatabaseFile file) throws SQLException {
        return Reflection.newProxy(Connection.class, new ReopeningH2Connection(file));
    }

    @Override
    @SuppressWarnings("ReferenceEquality") // this is the proxy's own equals
    public @Nullable Object invoke(Object proxy, Method method, Object @Nullable [] arguments) throws Throwable {
        if (method.getDeclaringClass() == Object.class) {
            return method.getName().equals("equals") ? proxy == requireNonNull(arguments)[0] : method.invoke(this);
        }
        boolean asksForFile = arguments != null && arguments[0] == H2DatabaseFile.class;
        try {
            return switch (method.getName()) {
                case "isClosed" -> closed;
                case "close", "abort" -> close();
                case "commit", "rollback", "setAutoCommit" -> end(method, arguments);
                case "prepareStatement" -> prepare(method, requireNonNull(arguments));
                case "isWrapperFor" -> asksForFile || (Boolean) requireNonNull(pass(method, arguments));
                case "unwrap" -> asksForFile ? file : pass(method, arguments);
                default -> pass(method, arguments);
            };
        } catch (InvocationTargetException failed) {
            throw requireNonNull(failed.getCause());
        } catch (MVStoreException | DbException failed) {
            throw new SQLException("Writing to the database failed", "08006", failed);
        }
    }

    /** A transaction whose file was closed under it can only be rolled back, which the closing has done. */
    private @Nullable Object end(Method method, Object @Nullable [] arguments) throws Exception {
        boolean toASavepoint = arguments != null && arguments[0] instanceof Savepoint;
        try {
            if (session.isClosed()) {
                if (toASavepoint || !method.getName().equals("rollback")) {
                    pass(method, arguments);
                }
            } else if (session.hasChanges()) {
                H2Store store = session.store();
                long before = store.journal.bytesWritten();
                store.<Exception>endTransaction(() -> pass(method, arguments));
                session.shrinker().afterCommit(store.journal.bytesWritten() - before);
                return null;
            } else {
                pass(method, arguments);
            }
            // H2 itself lets a commit into a closed file pass.
            if (inTransaction && method.getName().equals("commit") && session.isClosed()) {
                throw new SQLException("The database was closed in the middle of a transaction", "08006");
            }
            return null;
        } finally {
            if (arguments != null && arguments[0] instanceof Boolean wanted) {
                autoCommit = wanted;
                inTransaction &= !wanted;
            } else if (!toASavepoint) {
                inTransaction = false;
            }
        }
    }

    private Object prepare(Method method, Object[] arguments) throws SQLException, ReflectiveOperationException {
        String sql = (String) arguments[0];
        boolean locksRows = sql.regionMatches(true, sql.length() - 10, "for update", 0, 10);
        boolean mayWrite = locksRows || !sql.regionMatches(true, 0, "select", 0, 6);
        if (mayWrite && file.disk.refusesThisThread()) {
            throw DiskFullErrors.exception();
        }
        // H2 answers a repeated query from its last result, until a commit has marked the table as changed. A commit
        // frees its
        // row locks before it does that, so whoever has waited for such a lock could miss what the commit wrote.
        if (hasJustLockedRows && inTransaction) {
            session.store().awaitCommitUnderWay();
        }
        hasJustLockedRows = locksRows;
        var statement = (PreparedStatement) requireNonNull(pass(method, arguments));
        return mayWrite && autoCommit ? keepingPages(statement, session.store()) : statement;
    }

    /** H2 keeps the pages that a statement reads, but not those that its automatic commit reads. */
    private static PreparedStatement keepingPages(PreparedStatement statement, H2Store store) {
        return Reflection.newProxy(PreparedStatement.class, new AbstractInvocationHandler() {
            @Override
            protected @Nullable Object handleInvocation(Object proxy, Method method, @Nullable Object[] arguments)
                    throws Throwable {
                var result = new AtomicReference<@Nullable Object>();
                try {
                    store.<ReflectiveOperationException>keepingPages(
                            () -> result.set(method.invoke(statement, arguments)));
                } catch (InvocationTargetException failed) {
                    throw requireNonNull(failed.getCause());
                }
                return result.get();
            }
        });
    }

    private @Nullable Object pass(Method method, Object @Nullable [] arguments)
            throws SQLException, ReflectiveOperationException {
        if (closed) {
            throw new SQLException("The connection is closed", "08003");
        }
        if (!inTransaction) {
            if (session.isClosed()) {
                session = file.connect();
                session.connection().setAutoCommit(autoCommit);
            }
            inTransaction = !autoCommit && Statement.class.isAssignableFrom(method.getReturnType());
        }
        return method.invoke(session.connection(), arguments);
    }

    private @Nullable Object close() throws SQLException {
        closed = true;
        session.close();
        return null;
    }
}
