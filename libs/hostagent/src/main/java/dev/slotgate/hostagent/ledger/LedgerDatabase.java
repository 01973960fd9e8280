package dev.slotgate.hostagent.ledger;

import dev.slotgate.service.BrokerRetry;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.FlywayException;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.JdbiException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteDataSource;
import org.sqlite.SQLiteErrorCode;
import org.sqlite.SQLiteException;

/**
 * The ledger's SQLite file, and transactions on it, one at a time. A transaction that fails, as on a full disk, is
 * tried again until it succeeds: its caller waits, and nothing that it meant to record is lost.
 */
final class LedgerDatabase implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(LedgerDatabase.class);

    /** What a transaction survives once it has returned. */
    enum Survives {
        POWER_LOSS("FULL"),
        /** Costs no sync. The next one takes it along. */
        PROCESS_DEATH("NORMAL");

        private final String pragma;

        Survives(String synchronous) {
            pragma = "PRAGMA synchronous=" + synchronous;
        }
    }

    private final Handle handle;
    private Survives inForce = Survives.POWER_LOSS;
    private boolean damaged;
    private volatile @Nullable String fault;
    private volatile boolean closing;

    LedgerDatabase(Path file) throws IOException {
        SQLiteConfig config = new SQLiteConfig();
        config.setJournalMode(SQLiteConfig.JournalMode.WAL);
        config.setSynchronous(SQLiteConfig.SynchronousMode.FULL);
        config.setGetGeneratedKeys(false);
        SQLiteDataSource source = new SQLiteDataSource(config);
        source.setUrl("jdbc:sqlite:" + file.toUri());
        try {
            // The first release kept no history of migrations, and its ledgers are at version 1.
            Flyway.configure(LedgerDatabase.class.getClassLoader())
                    .dataSource(source)
                    .locations("classpath:dev/slotgate/hostagent/ledger")
                    .failOnMissingLocations(true)
                    .baselineOnMigrate(true)
                    .ignoreMigrationPatterns(new String[0])
                    .load()
                    .migrate();
            handle = Jdbi.open(source);
            // After a failed sync the log may be whole only in the kernel's cache, so nothing is added to an old one.
            handle.select("PRAGMA wal_checkpoint(RESTART)").mapTo(int.class).one();
        } catch (FlywayException | JdbiException e) {
            throw new IOException("cannot open the ledger " + file + ": " + e.getMessage(), e);
        }
    }

    void change(Survives survives, Consumer<Handle> change) {
        transaction(survives, sql -> {
            change.accept(sql);
            return true;
        });
    }

    synchronized <T> T transaction(Survives survives, Function<Handle, T> body) {
        while (true) {
            try {
                if (!damaged) {
                    T value = attempt(survives, body);
                    fault = null;
                    return value;
                }
            } catch (JdbiException e) {
                note(e);
            }
            if (closing) {
                throw new IllegalStateException("the ledger is closed");
            }
            LOG.error("Ledger cannot be written, so work waits cause={}", fault);
            BrokerRetry.pause();
        }
    }

    /** By plain statements, since SQLite ends some failed transactions itself and the driver would lose track. */
    private <T> T attempt(Survives survives, Function<Handle, T> body) {
        if (inForce != survives) {
            handle.execute(survives.pragma);
            inForce = survives;
        }
        handle.execute("BEGIN");
        try {
            T value = body.apply(handle);
            handle.execute("COMMIT");
            return value;
        } catch (RuntimeException e) {
            try {
                handle.execute("ROLLBACK");
            } catch (JdbiException alreadyRolledBack) {
                e.addSuppressed(alreadyRolledBack);
            }
            throw e;
        }
    }

    /** Linux drops the pages that it could not sync, so a second try would succeed without them. */
    private void note(JdbiException failure) {
        damaged = failure.getCause() instanceof SQLiteException cause
                && cause.getResultCode() == SQLiteErrorCode.SQLITE_IOERR_FSYNC;
        // The cause alone, since the rest quotes the statement's arguments.
        String cause = String.valueOf(failure.getCause());
        fault = damaged ? "the ledger cannot be synced; repair the disk and restart the service: " + cause : cause;
    }

    /** Why work waits, if it does. */
    Optional<String> fault() {
        return Optional.ofNullable(fault);
    }

    @Override
    public void close() {
        closing = true;
        synchronized (this) {
            handle.close();
        }
    }
}
