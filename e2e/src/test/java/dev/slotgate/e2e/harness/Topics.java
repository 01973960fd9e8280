package dev.slotgate.e2e.harness;

import dev.slotgate.client.bus.Bus;
import dev.slotgate.client.bus.SchemaTopic;
import dev.slotgate.client.bus.TopicScan;
import dev.slotgate.events.Result;
import dev.slotgate.schemas.Codec;
import dev.slotgate.schemas.Topic;
import dev.slotgate.schemas.UndecodableException;
import java.util.ArrayList;
import java.util.List;
import org.apache.avro.Schema;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;

/** An instance's topics, for what the client would never write or read. */
public record Topics(Bus bus) {

    public void write(Topic topic, String key, byte[] value) {
        try (Producer<String, byte[]> producer = bus.producer()) {
            Bus.await(producer.send(new ProducerRecord<>(topic.name(), key, value)));
        }
    }

    public void publish(Schema schema) {
        try (Producer<String, byte[]> producer = bus.producer()) {
            SchemaTopic.publish(producer, List.of(schema));
        }
    }

    /** Waits for a record with this key, and returns the first one's value. */
    public byte[] await(Topic topic, String key) {
        return Waits.await(key + " on " + topic.name())
                .until(() -> values(topic, key), found -> !found.isEmpty())
                .get(0);
    }

    public Result awaitResult(String id) throws UndecodableException {
        return new Codec(new SchemaTopic(bus)).decode(Result.class, await(Topic.RESULTS, id));
    }

    public List<byte[]> values(Topic topic, String key) {
        List<byte[]> values = new ArrayList<>();
        TopicScan.read(bus, topic, record -> {
            if (key.equals(record.key())) {
                values.add(record.value());
            }
        });
        return values;
    }
}
