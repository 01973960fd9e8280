package dev.slotgate.hostagent.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slotgate.service.Patience;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteConnection;

/**
 * The ledger's SQLite file, and transactions on it, one at a time. A transaction that fails, as on a full disk, is
 * tried again until it succeeds: its caller waits, and nothing that it meant to record is lost.
 */
final class Database implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Database.class);

    /** The file's format is the number of these that it has been through. Never edit one that is released. */
    private static final List<String> MIGRATIONS = List.of("v1.sql");

    /** What a committed transaction survives. */
    enum Survives {
        /** Once {@link #sync} has returned, which must come before anything outside depends on it. */
        POWER_LOSS,
        /** Costs no sync. The next one takes it along. */
        PROCESS_DEATH
    }

    @FunctionalInterface
    interface Query<T> {
        T run() throws SQLException;
    }

    @FunctionalInterface
    interface Change {
        void run() throws SQLException;
    }

    @FunctionalInterface
    interface Row<T> {
        T read(ResultSet row) throws SQLException;
    }

    private final Connection connection;
    private final Map<String, PreparedStatement> statements = new HashMap<>();
    private final List<Runnable> afterCommit = new ArrayList<>();
    private final LogSync log;
    private volatile @Nullable String damage;
    private volatile @Nullable String fault;
    private volatile boolean closing;

    Database(Path file) throws SQLException, IOException {
        SQLiteConfig config = new SQLiteConfig();
        config.setGetGeneratedKeys(false);
        connection = config.createConnection("jdbc:sqlite:" + file.toUri());
        try {
            script("PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL");
            migrate(file);
            // After a failed sync the log may be whole only in the kernel's cache, so nothing is added to an old one.
            script("PRAGMA wal_checkpoint(RESTART)");
            // Else the driver tries to begin and commit after every statement. Transactions here are explicit.
            connection.unwrap(SQLiteConnection.class).getConnectionConfig().setAutoCommit(false);
            log = new LogSync(file);
        } catch (SQLException | IOException e) {
            connection.close();
            throw e;
        }
    }

    private void migrate(Path file) throws SQLException, IOException {
        int format = first("PRAGMA user_version", row -> row.getInt(1)).orElseThrow();
        if (format > MIGRATIONS.size()) {
            throw new IOException(file + " has format " + format + ", from a newer Slotgate than this one");
        }
        for (; format < MIGRATIONS.size(); format++) {
            try (InputStream sql = Objects.requireNonNull(Database.class.getResourceAsStream(MIGRATIONS.get(format)))) {
                script("BEGIN; " + new String(sql.readAllBytes(), UTF_8) + "PRAGMA user_version=" + (format + 1)
                        + "; COMMIT");
            }
        }
    }

    void change(Survives survives, Change change) {
        transaction(survives, () -> {
            change.run();
            return true;
        });
    }

    synchronized <T> T transaction(Survives survives, Query<T> body) {
        while (true) {
            try {
                update("BEGIN");
                T value = body.run();
                update("COMMIT");
                afterCommit.forEach(Runnable::run);
                if (survives == Survives.POWER_LOSS) {
                    log.owe();
                }
                fault = null;
                return value;
            } catch (SQLException e) {
                rollBack();
                if (closing) {
                    throw new IllegalStateException("the ledger is closed", e);
                }
                fault = e.toString();
                LOG.error("Ledger cannot be written, so work waits cause={}", fault);
                Patience.pause();
            } catch (RuntimeException e) {
                rollBack();
                throw e;
            } finally {
                afterCommit.clear();
            }
        }
    }

    /** For the body of a transaction, which may be tried again: the effect follows only the try that commits. */
    void onCommit(Runnable effect) {
        afterCommit.add(effect);
    }

    /** Returns once every commit that must survive a power loss would. If the disk fails that, it never returns. */
    void sync() {
        while (true) {
            try {
                log.pay();
                return;
            } catch (IOException e) {
                if (closing) {
                    throw new IllegalStateException("the ledger is closed", e);
                }
                damage = "the ledger cannot be synced; repair the disk and restart the service: " + e;
                LOG.error("Ledger cannot be synced, so work waits for a restart cause={}", e.toString());
                Patience.pause();
            }
        }
    }

    /** Why work waits, if it does. */
    Optional<String> fault() {
        return Optional.ofNullable(damage != null ? damage : fault);
    }

    /** Returns how many rows it changed. */
    int update(String sql, @Nullable Object... values) throws SQLException {
        return bind(sql, values).executeUpdate();
    }

    <T> List<T> all(String sql, Row<T> reader, @Nullable Object... values) throws SQLException {
        List<T> rows = new ArrayList<>();
        try (ResultSet row = bind(sql, values).executeQuery()) {
            while (row.next()) {
                rows.add(reader.read(row));
            }
        }
        return rows;
    }

    <T> Optional<T> first(String sql, Row<T> reader, @Nullable Object... values) throws SQLException {
        return all(sql, reader, values).stream().findFirst();
    }

    private PreparedStatement bind(String sql, @Nullable Object[] values) throws SQLException {
        PreparedStatement statement = statements.get(sql);
        if (statement == null) {
            statement = connection.prepareStatement(sql);
            statements.put(sql, statement);
        }
        for (int i = 0; i < values.length; i++) {
            statement.setObject(i + 1, values[i]);
        }
        return statement;
    }

    private void script(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.executeUpdate(sql);
        }
    }

    private void rollBack() {
        try {
            // The driver finalizes a statement that failed, so none is kept.
            for (PreparedStatement statement : statements.values()) {
                statement.close();
            }
            script("ROLLBACK");
        } catch (SQLException alreadyRolledBack) {
            LOG.debug("Nothing to roll back", alreadyRolledBack);
        } finally {
            statements.clear();
        }
    }

    @Override
    public void close() {
        closing = true;
        synchronized (this) {
            try (log) {
                connection.close();
            } catch (SQLException | IOException e) {
                LOG.warn("Ledger did not close cleanly cause={}", e.toString());
            }
        }
    }
}
