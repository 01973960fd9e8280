package dev.slotgate.service.records;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slotgate.schemas.Requests;
import dev.slotgate.schemas.Text;
import dev.slotgate.schemas.Topic;
import io.smallrye.reactive.messaging.kafka.api.IncomingKafkaRecordBatchMetadata;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;
import org.eclipse.microprofile.reactive.messaging.Message;
import org.jspecify.annotations.Nullable;

/** A record as it arrived, not yet decoded. Nothing about it is trusted, not even the size of its key. */
public final class Inbound {
    private final ConsumerRecord<?, ?> record;

    private Inbound(ConsumerRecord<?, ?> record) {
        this.record = record;
    }

    public static Inbound of(ConsumerRecord<String, byte[]> record) {
        return new Inbound(record);
    }

    public static List<Inbound> allOf(Message<List<byte[]>> batch) {
        IncomingKafkaRecordBatchMetadata<?, ?> metadata =
                batch.getMetadata(IncomingKafkaRecordBatchMetadata.class).orElseThrow();
        List<Inbound> records = new ArrayList<>();
        metadata.getRecords().forEach(record -> records.add(new Inbound(record)));
        return records;
    }

    /** Names this record for good. The time tells it from a record at the same offset of a recreated topic. */
    public String position() {
        return record.topic() + "/" + record.partition() + "/" + record.offset() + "@" + record.timestamp();
    }

    /** The request id that the key gives, or else the record's position. */
    public String requestId() {
        return record.key() instanceof String key && !key.isEmpty()
                ? Text.shorten(key, Requests.MAX_ID_LENGTH)
                : position();
    }

    public @Nullable String attempt() {
        return header(Topic.ATTEMPT_HEADER);
    }

    public @Nullable String sender() {
        return header(Topic.SENDER_HEADER);
    }

    private @Nullable String header(String name) {
        Header header = record.headers().lastHeader(name);
        return header == null || header.value() == null
                ? null
                : Text.shorten(new String(header.value(), UTF_8), Requests.MAX_ID_LENGTH);
    }

    /** When the broker appended it. */
    public Instant time() {
        return Instant.ofEpochMilli(record.timestamp());
    }

    public byte @Nullable [] value() {
        return (byte[]) record.value();
    }
}
