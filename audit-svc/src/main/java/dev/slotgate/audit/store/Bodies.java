package dev.slotgate.audit.store;

import dev.slotgate.events.AuditEvent;
import dev.slotgate.events.Denial;
import dev.slotgate.schemas.Codec;
import dev.slotgate.schemas.UndecodableException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.avro.Schema;
import org.apache.avro.specific.SpecificRecord;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** Reads the events that rows hold, whichever version of this service stored them. */
final class Bodies {
    private final Codec codec;

    private Bodies(Map<Long, String> writers) {
        codec = new Codec(fingerprint ->
                Optional.ofNullable(writers.get(fingerprint)).map(json -> new Schema.Parser().parse(json)));
    }

    static Bodies load(Handle sql) {
        return new Bodies(sql.select("SELECT fingerprint, json FROM writer_schemas")
                .map((row, context) -> Map.entry(row.getLong(1), row.getString(2)))
                .collectToMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    static void recordSchemas(Handle sql) {
        for (Schema schema : List.of(AuditEvent.getClassSchema(), Denial.getClassSchema())) {
            sql.execute(
                    "INSERT OR IGNORE INTO writer_schemas VALUES (?, ?)", Codec.fingerprint(schema), schema.toString());
        }
    }

    <T extends SpecificRecord> T read(Class<T> type, byte[] body) throws SQLException {
        try {
            return codec.decode(type, body);
        } catch (UndecodableException e) {
            throw new SQLException("a stored row is damaged: " + e.getMessage(), e);
        }
    }

    /** Reads a row of {@code denials}. */
    Denial denial(ResultSet row) throws SQLException {
        return Denial.newBuilder(read(Denial.class, row.getBytes("body")))
                .setCount(row.getLong("count"))
                .setTime(Instant.ofEpochMilli(row.getLong("time")))
                .build();
    }

    /** Reads a row of {@code attempts}. */
    Attempt attempt(ResultSet row) throws SQLException {
        return new Attempt(event(row, "decided"), event(row, "enforced"), event(row, "finished"));
    }

    private @Nullable AuditEvent event(ResultSet row, String column) throws SQLException {
        byte[] body = row.getBytes(column);
        return body == null ? null : read(AuditEvent.class, body);
    }
}
