package dev.slotgate.audit.store;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.FlywayException;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.JdbiException;
import org.jdbi.v3.core.statement.StatementExceptions;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteDataSource;

/** The SQLite file: one writer, and any number of readers that each see one consistent state. */
final class AuditDatabase implements AutoCloseable {
    private static final int WRITER_CACHE_KIB = 16 * 1024;
    private static final int WAL_KEPT_BYTES = 32 << 20;
    private static final int BUSY_MILLIS = 10_000;
    private static final List<String> PARTS = List.of("", "-wal", "-shm");
    private static final String RETIRED = ".old";

    private final Path file;
    private final ReadWriteLock replacement = new ReentrantReadWriteLock();
    private final Jdbi readers;
    private @Nullable Handle writer;

    AuditDatabase(Path file) {
        this.file = file;
        SQLiteConfig readOnly = new SQLiteConfig();
        readOnly.setReadOnly(true);
        readers = quiet(source(readOnly));
        migrate();
    }

    /** An error names no statement and no argument, since those hold users' paths. */
    static Jdbi quiet(SQLiteDataSource source) {
        Jdbi jdbi = Jdbi.create(source);
        jdbi.getConfig(StatementExceptions.class).setMessageRendering(StatementExceptions.MessageRendering.NONE);
        return jdbi;
    }

    <T> T read(Function<Handle, T> reading) {
        replacement.readLock().lock();
        try {
            return readers.inTransaction(reading::apply);
        } catch (JdbiException e) {
            throw new StoreException("cannot read " + file + " (slotgate audit rebuild makes it anew)", e);
        } finally {
            replacement.readLock().unlock();
        }
    }

    /** Keeps all of the writing or none. */
    synchronized void write(Consumer<Handle> writing) {
        try {
            Handle sql = writer == null ? quiet(writable()).open() : writer;
            writer = sql;
            sql.execute("BEGIN IMMEDIATE");
            writing.accept(sql);
            sql.execute("COMMIT");
        } catch (RuntimeException e) {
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
            Flyway.configure(AuditDatabase.class.getClassLoader())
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
        Handle open = writer;
        writer = null;
        try {
            if (open != null) {
                open.close();
            }
        } catch (JdbiException e) {
            throw new StoreException("cannot close " + file, e);
        }
    }
}
