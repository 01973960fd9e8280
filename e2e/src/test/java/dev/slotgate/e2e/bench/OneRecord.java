package dev.slotgate.e2e.bench;

import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Properties;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/** Sends one Kafka record and reads it back. It joins no group and closes nothing, as both would only add waiting. */
public final class OneRecord {
    static final String TOPIC = "bench";

    private OneRecord() {}

    public static void main(String[] args) throws Exception {
        Properties settings = new Properties();
        try (Reader file = Files.newBufferedReader(Path.of(args[0]))) {
            settings.load(file);
        }
        var producer = new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer());
        RecordMetadata sent =
                producer.send(new ProducerRecord<>(TOPIC, "hello")).get();

        var consumer = new KafkaConsumer<>(settings, new StringDeserializer(), new StringDeserializer());
        TopicPartition partition = new TopicPartition(TOPIC, sent.partition());
        consumer.assign(List.of(partition));
        consumer.seek(partition, sent.offset());
        System.exit(consumer.poll(Duration.ofSeconds(30)).isEmpty() ? 1 : 0);
    }
}
