package dev.slotgate.audit.store;

import dev.slotgate.events.AuditEvent;
import dev.slotgate.service.records.AuditEvents;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.JdbiException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.sqlite.SQLiteDataSource;

/** Reads back the events that an earlier store's file holds, as far as it is whole, and then disposes of the file. */
final class Salvage {
    private static final Logger LOG = LoggerFactory.getLogger(Salvage.class);
    private static final int ROWS_AT_ONCE = 2000;
    private static final int MOST_FAILURES = 100_000;
    private static final int BYTES_AT_ONCE = 8 << 20;

    private final Consumer<List<AuditEvent>> sink;
    private boolean whole;

    private interface Events {
        List<AuditEvent> of(ResultSet row) throws SQLException;
    }

    Salvage(Consumer<List<AuditEvent>> sink) {
        this.sink = sink;
    }

    /** Returns the last file that was damaged. Such a file is kept, under another name. */
    Optional<Path> from(List<Path> files) {
        Optional<Path> damaged = Optional.empty();
        for (Path file : files) {
            try {
                if (readAll(file)) {
                    AuditDatabase.delete(file);
                } else {
                    damaged = Optional.of(Path.of(file + ".damaged"));
                    AuditDatabase.move(file, damaged.get());
                }
            } catch (IOException e) {
                throw new StoreException("cannot dispose of " + file, e);
            }
        }
        return damaged;
    }

    private boolean readAll(Path file) {
        whole = true;
        SQLiteDataSource source = new SQLiteDataSource();
        source.setUrl("jdbc:sqlite:" + file.toUri());
        try (Handle sql = AuditDatabase.quiet(source).open()) {
            Bodies bodies = Bodies.load(sql);
            read(sql, "denials", "length(body)", row -> List.of(AuditEvents.denied(bodies.denial(row))));
            read(
                    sql,
                    "attachments",
                    "length(body)",
                    row -> List.of(bodies.read(AuditEvent.class, row.getBytes("body"))));
            read(sql, "attempts", "ifnull(length(decided), 0) + ifnull(length(finished), 0)", row -> {
                Attempt attempt = bodies.attempt(row);
                return Stream.of(attempt.decided(), attempt.enforced(), attempt.finished())
                        .filter(Objects::nonNull)
                        .toList();
            });
        } catch (JdbiException e) {
            lost(e);
        }
        return whole;
    }

    /** A damaged page ends a query, so the next one starts a row further on, until it is past the damage. */
    private void read(Handle sql, String table, String size, Events events) {
        long last = 0;
        for (int failures = 0; failures < MOST_FAILURES; failures++) {
            List<AuditEvent> batch = new ArrayList<>();
            long bytes = 0;
            long first = last;
            String query = "SELECT rowid AS place, *, %s AS size FROM %s WHERE rowid > %d ORDER BY rowid";
            try (Statement statement = sql.getConnection().createStatement();
                    ResultSet row = statement.executeQuery(query.formatted(size, table, last))) {
                while (row.next()) {
                    last = row.getLong("place");
                    batch.addAll(events.of(row));
                    bytes += row.getLong("size");
                    if (batch.size() >= ROWS_AT_ONCE || bytes >= BYTES_AT_ONCE) {
                        sink.accept(List.copyOf(batch));
                        batch.clear();
                        bytes = 0;
                    }
                }
                sink.accept(batch);
                return;
            } catch (SQLException e) {
                lost(e);
                sink.accept(batch);
                last = Math.max(last, first + 1);
            }
        }
    }

    private void lost(Exception cause) {
        if (whole) {
            LOG.error("A part of the old audit store cannot be read cause={}", cause.toString());
        }
        whole = false;
    }
}
