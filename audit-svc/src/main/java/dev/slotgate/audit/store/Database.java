package dev.slotgate.audit.store;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.stream.Stream;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.FlywayException;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteDataSource;

/** The SQLite file: one writer, and any number of readers that each see one consistent state. */
final class Database implements AutoCloseable {
    private static final int WRITER_CACHE_KIB = 16 * 1024;
    private static final int WAL_KEPT_BYTES = 32 << 20;
    private static final int BUSY_MILLIS = 10_000;
    private static final List<String> PARTS = List.of("", "-wal", "-shm");
    private static final String RETIRED = ".old";

    private final Path file;
    private final ReadWriteLock replacement = new ReentrantReadWriteLock();
    private @Nullable Sql writer;

    interface Reading<T> {
        T from(Sql sql) throws SQLException;
    }

    interface Writing {
        void to(Sql sql) throws SQLException;
    }

    Database(Path file) {
        this.file = file;
        migrate();
    }

    <T> T read(Reading<T> reading) {
        SQLiteConfig config = new SQLiteConfig();
        config.setReadOnly(true);
        replacement.readLock().lock();
        try (Sql sql = new Sql(source(config).getConnection())) {
            sql.update("BEGIN");
            return reading.from(sql);
        } catch (SQLException e) {
            throw new StoreException("cannot read " + file + " (slotgate audit rebuild makes it anew)", e);
        } finally {
            replacement.readLock().unlock();
        }
    }

    /** Keeps all of the writing or none. */
    synchronized void write(Writing writing) {
        try {
            Sql sql = writer == null ? new Sql(writable().getConnection()) : writer;
            writer = sql;
            sql.update("BEGIN IMMEDIATE");
            writing.to(sql);
            sql.update("COMMIT");
        } catch (SQLException | RuntimeException e) {
            close();
            throw new StoreException("cannot write " + file, e);
        }
    }

    /** Starts again with a new file, which also cures a damaged or deleted one. */
    synchronized void replace() {
        replacement.writeLock().lock();
        try {
            close();
            move(file, file.resolveSibling(file.getFileName() + "." + System.currentTimeMillis() + RETIRED));
            migrate();
        } catch (IOException e) {
            throw new StoreException("cannot put aside " + file, e);
        } finally {
            replacement.writeLock().unlock();
        }
    }

    /** The files that {@link #replace} has put aside, oldest first. */
    List<Path> retired() {
        try (Stream<Path> files = Files.list(file.toAbsolutePath().getParent())) {
            return files.filter(each -> each.toString().endsWith(RETIRED))
                    .sorted()
                    .toList();
        } catch (IOException e) {
            throw new StoreException("cannot list the folder of " + file, e);
        }
    }

    /** The database goes first: SQLite discards a log that it finds beside an empty one. */
    static void move(Path from, Path to) throws IOException {
        for (String suffix : PARTS) {
            if (Files.exists(Path.of(from + suffix))) {
                Files.move(Path.of(from + suffix), Path.of(to + suffix));
            }
        }
    }

    static void delete(Path database) throws IOException {
        for (String suffix : PARTS) {
            Files.deleteIfExists(Path.of(database + suffix));
        }
    }

    private void migrate() {
        try {
            Flyway.configure(Database.class.getClassLoader())
                    .dataSource(writable())
                    .locations("classpath:dev/slotgate/audit/migrations")
                    .failOnMissingLocations(true)
                    .ignoreMigrationPatterns(new String[0])
                    .load()
                    .migrate();
        } catch (FlywayException e) {
            throw new StoreException(
                    "cannot open " + file
                            + " (add .old to its name, and it is rebuilt from what it and the topic still hold)",
                    e);
        }
        write(Bodies::recordSchemas);
    }

    private SQLiteDataSource writable() {
        SQLiteConfig config = new SQLiteConfig();
        config.setJournalMode(SQLiteConfig.JournalMode.WAL);
        // A power cut may lose the last commits, but their offsets go with them, so they are read again.
        config.setSynchronous(SQLiteConfig.SynchronousMode.NORMAL);
        config.setCacheSize(-WRITER_CACHE_KIB);
        config.setJournalSizeLimit(WAL_KEPT_BYTES);
        // A sort that outgrows memory, as a rebuild's does, shares its work with a second thread.
        config.setPragma(SQLiteConfig.Pragma.LIMIT_WORKER_THREADS, "1");
        config.setGetGeneratedKeys(false);
        return source(config);
    }

    private SQLiteDataSource source(SQLiteConfig config) {
        config.setBusyTimeout(BUSY_MILLIS);
        SQLiteDataSource source = new SQLiteDataSource(config);
        // As a URI, so that no character of the folder's name is taken for an option.
        source.setUrl("jdbc:sqlite:" + file.toUri());
        return source;
    }

    @Override
    public synchronized void close() {
        Sql open = writer;
        writer = null;
        try {
            if (open != null) {
                open.close();
            }
        } catch (SQLException e) {
            throw new StoreException("cannot close " + file, e);
        }
    }
}
