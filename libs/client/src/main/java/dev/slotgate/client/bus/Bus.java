package dev.slotgate.client.bus;

import dev.slotgate.schemas.Topic;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/**
 * The settings that reach one Kafka cluster, and clients made from them. Keys are strings and values are bytes:
 * decoding is left to the caller, so that one bad record cannot stop a consumer.
 */
public final class Bus {
    private static final String TELEMETRY = "enable.metrics.push";

    /** A poll expands every record that it returns, and a small compressed batch can hold thousands of a megabyte each. */
    private static final int RECORDS_AT_ONCE = 32;

    private final Map<String, Object> settings;

    /** Takes ordinary Kafka client settings: {@code bootstrap.servers}, and whatever security needs. */
    public Bus(Map<String, ?> settings) {
        Map<String, Object> own = new HashMap<>(settings);
        // Quarkus adds one to any Kafka settings, and these consumers keep their own positions.
        own.remove(ConsumerConfig.GROUP_ID_CONFIG);
        this.settings = Map.copyOf(own);
    }

    /** Reads the settings from a file such as {@code client.properties}. */
    public static Bus load(Path file) throws IOException {
        Properties properties = new Properties();
        try (Reader reader = Files.newBufferedReader(file)) {
            properties.load(reader);
        }
        Map<String, String> settings = new HashMap<>();
        properties.stringPropertyNames().forEach(name -> settings.put(name, properties.getProperty(name)));
        return new Bus(settings);
    }

    /** The same cluster, with further client settings where the given ones are silent. */
    public Bus withDefaults(Map<String, ?> defaults) {
        Map<String, Object> merged = new HashMap<>(defaults);
        merged.putAll(settings);
        return new Bus(merged);
    }

    /** A producer that sends at once, and by Kafka's defaults in order, once, and to every replica. */
    public Producer<String, byte[]> producer() {
        return new KafkaProducer<>(
                withDefaults(Map.of(ProducerConfig.LINGER_MS_CONFIG, 0, TELEMETRY, false)).settings,
                new StringSerializer(),
                new ByteArraySerializer());
    }

    /** A consumer in no group, for the caller to assign and position. */
    public Consumer<String, byte[]> consumer() {
        return consumer(Map.of());
    }

    /** A member of a consumer group, whose position moves only when the caller commits it. */
    public Consumer<String, byte[]> member(String group) {
        return consumer(Map.of(ConsumerConfig.GROUP_ID_CONFIG, group, ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG, false));
    }

    private Consumer<String, byte[]> consumer(Map<String, ?> required) {
        Map<String, Object> own = new HashMap<>(Map.of(
                ConsumerConfig.AUTO_OFFSET_RESET_CONFIG,
                "earliest",
                ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG,
                false,
                ConsumerConfig.MAX_POLL_RECORDS_CONFIG,
                RECORDS_AT_ONCE,
                TELEMETRY,
                false));
        own.putAll(settings);
        own.putAll(required);
        own.put(ConsumerConfig.ISOLATION_LEVEL_CONFIG, "read_committed");
        return new KafkaConsumer<>(own, new StringDeserializer(), new ByteArrayDeserializer());
    }

    public Admin admin() {
        return Admin.create(settings);
    }

    /** Creates those of the topics that do not exist, with the cluster's default replication. */
    public void createMissing(Collection<Topic> topics) {
        try (Admin admin = admin()) {
            Set<String> existing = await(admin.listTopics().names());
            List<NewTopic> missing = topics.stream()
                    .filter(topic -> !existing.contains(topic.name()))
                    .map(topic -> new NewTopic(topic.name(), Optional.of(topic.partitions()), Optional.empty())
                            .configs(topic.settings()))
                    .toList();
            for (var creation : admin.createTopics(missing).values().entrySet()) {
                try {
                    await(creation.getValue());
                } catch (TopicExistsException anotherServiceWasFirst) {
                    // The topic exists, which is all that was wanted.
                } catch (TopicAuthorizationException e) {
                    throw new TopicAuthorizationException(
                            "the topic " + creation.getKey() + " is missing or hidden from this Kafka user, who may not"
                                    + " create it: start admission-svc first, and grant this user its role's ACLs",
                            Set.of(creation.getKey()));
                }
            }
        }
    }

    /** Kafka 4.1 has another method for this, which an application on Kafka 3's clients lacks. */
    @SuppressWarnings("deprecation")
    public static void close(Consumer<?, ?> consumer, Duration wait) {
        consumer.close(wait);
    }

    /** Every partition of a topic, which must exist. */
    public static List<TopicPartition> partitions(Consumer<String, byte[]> consumer, Topic topic) {
        List<TopicPartition> partitions = consumer.partitionsFor(topic.name()).stream()
                .map(info -> new TopicPartition(info.topic(), info.partition()))
                .toList();
        if (partitions.isEmpty()) {
            throw new KafkaException("the topic " + topic.name() + " does not exist: start a Slotgate service first");
        }
        return partitions;
    }

    /** How many records the consumer has yet to read, by its last fetch; NaN if it cannot tell. */
    public static double lag(Consumer<?, ?> consumer) {
        return consumer.assignment().stream()
                .map(consumer::currentLag)
                .mapToDouble(lag -> lag.isPresent() ? (double) lag.getAsLong() : Double.NaN)
                .sum();
    }

    /** Waits for a Kafka call, and throws its own failure. */
    public static <T> T await(Future<T> call) {
        try {
            return call.get();
        } catch (InterruptedException e) {
            throw new InterruptException(e);
        } catch (ExecutionException e) {
            throw e.getCause() instanceof KafkaException failure ? failure : new KafkaException(e.getCause());
        }
    }
}
