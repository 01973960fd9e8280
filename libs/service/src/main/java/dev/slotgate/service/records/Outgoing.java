package dev.slotgate.service.records;

import dev.slotgate.events.AuditEvent;
import dev.slotgate.events.Result;
import dev.slotgate.schemas.Codec;
import dev.slotgate.schemas.Topic;
import java.util.Map;
import org.apache.avro.specific.SpecificRecord;
import org.jspecify.annotations.Nullable;

/** An encoded record, ready for the broker or for an outbox. */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and too large to copy at each step.
public record Outgoing(String topic, String key, byte @Nullable [] value, Map<String, String> headers) {

    public static Outgoing of(Topic topic, String key, SpecificRecord event) {
        return new Outgoing(topic.name(), key, Codec.encode(event), Map.of());
    }

    public static Outgoing audit(AuditEvent event) {
        return of(Topic.AUDIT, event.getRequestId(), event);
    }

    public static Outgoing result(Result result, @Nullable String attempt) {
        return of(Topic.RESULTS, result.getId(), result).withAttempt(attempt);
    }

    public Outgoing withAttempt(@Nullable String attempt) {
        return attempt == null ? this : new Outgoing(topic, key, value, Map.of(Topic.ATTEMPT_HEADER, attempt));
    }
}
