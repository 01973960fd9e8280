package dev.slotgate.client.bus;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slotgate.schemas.Codec;
import dev.slotgate.schemas.SchemaSource;
import dev.slotgate.schemas.Topic;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.apache.avro.Schema;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Writers' schemas on {@code slotgate.schemas}. A writer publishes its schemas before its first event; a reader scans
 * the topic when it meets a fingerprint that it does not know.
 */
public final class SchemaTopic implements SchemaSource {
    private static final Logger LOG = LoggerFactory.getLogger(SchemaTopic.class);
    private static final Executor AFTER_SHARING = CompletableFuture.delayedExecutor(5, TimeUnit.SECONDS);

    private final Bus bus;
    private final Map<Long, Schema> known = new ConcurrentHashMap<>();
    private @Nullable TopicScan scan;

    public SchemaTopic(Bus bus) {
        this.bus = bus;
    }

    /** Returns once the broker has them. */
    public static void publish(Producer<String, byte[]> producer, Collection<Schema> schemas) {
        schemas.stream()
                .map(schema -> producer.send(new ProducerRecord<>(
                        Topic.SCHEMAS.name(),
                        Codec.schemaKey(Codec.fingerprint(schema)),
                        schema.toString().getBytes(UTF_8))))
                .toList()
                .forEach(Bus::await);
    }

    @Override
    public Optional<Schema> find(long fingerprint) {
        if (!known.containsKey(fingerprint)) {
            catchUp();
        }
        return Optional.ofNullable(known.get(fingerprint));
    }

    /** A miss is never remembered, as the schema may be published next. Misses in a row share one scan instead. */
    private synchronized void catchUp() {
        if (scan == null) {
            scan = new TopicScan(bus, Topic.SCHEMAS);
            AFTER_SHARING.execute(this::endScan);
        }
        scan.catchUp(this::learn);
    }

    private synchronized void endScan() {
        TopicScan ended = scan;
        scan = null;
        if (ended != null) {
            ended.close();
        }
    }

    /** The fingerprint is computed and not taken from the key, so no record can pose as another schema. */
    private void learn(ConsumerRecord<String, byte[]> record) {
        try {
            Schema schema = new Schema.Parser().parse(new String(record.value(), UTF_8));
            known.putIfAbsent(Codec.fingerprint(schema), schema);
        } catch (RuntimeException e) {
            LOG.warn("Passed over a record that is no schema topic={} offset={}", record.topic(), record.offset());
        }
    }
}
