package dev.slotgate.cli.audit;

import dev.slotgate.cli.ExitCode;
import dev.slotgate.cli.Fault;
import dev.slotgate.cli.instance.Instance;
import dev.slotgate.client.bus.Bus;
import dev.slotgate.client.bus.SchemaTopic;
import dev.slotgate.events.AuditEvent;
import dev.slotgate.schemas.Codec;
import dev.slotgate.schemas.EventJson;
import dev.slotgate.schemas.Text;
import dev.slotgate.schemas.Topic;
import dev.slotgate.schemas.UndecodableException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Callable;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Holds a consumer and no producer, so it cannot cause a launch. */
@Command(
        name = "replay",
        description = {
            "Print the audit topic itself as JSON Lines. Nothing runs again.",
            "The events of one request are in order; those of different requests may not be.%n"
        },
        sortOptions = false,
        footer = {"%nExample:", "  slotgate audit replay --since 15m --follow"})
final class ReplayCommand implements Callable<Integer> {
    private static final Duration POLL = Duration.ofMillis(200);
    private static final Duration TIMEOUT = Duration.ofSeconds(30);

    @Spec
    CommandSpec spec = CommandSpec.create();

    @Option(names = "--since", paramLabel = "WHEN", converter = Since.class, description = Since.HELP)
    @Nullable
    Instant since;

    @Option(names = "--follow", description = "Go on printing new events until interrupted.")
    boolean follow;

    @Option(names = "--json", description = "Changes nothing: the output is always JSON.")
    boolean json;

    @Override
    public Integer call() {
        Bus bus = Instance.require().bus();
        Codec codec = new Codec(new SchemaTopic(bus));
        // Closing a consumer first waits for its last fetch.
        Map<String, Integer> briefFetches = Map.of(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, follow ? 500 : 10);
        try (Consumer<String, byte[]> consumer = bus.withDefaults(briefFetches).consumer()) {
            Map<TopicPartition, Long> ends = consumer.endOffsets(Bus.partitions(consumer, Topic.AUDIT));
            seekToStart(consumer, ends);
            long lastHeard = System.nanoTime();
            while (follow
                    || ends.entrySet().stream().anyMatch(end -> consumer.position(end.getKey()) < end.getValue())) {
                ConsumerRecords<String, byte[]> records = consumer.poll(POLL);
                records.forEach(record -> print(record, codec));
                if (spec.commandLine().getOut().checkError()) {
                    return ExitCode.BROKEN_PIPE;
                }
                if (follow || !records.isEmpty()) {
                    lastHeard = System.nanoTime();
                } else if (System.nanoTime() - lastHeard > TIMEOUT.toNanos()) {
                    throw new Fault("the broker stopped answering, so the replay is incomplete");
                }
            }
        }
        return ExitCode.OK;
    }

    private void seekToStart(Consumer<String, byte[]> consumer, Map<TopicPartition, Long> ends) {
        consumer.assign(ends.keySet());
        if (since == null) {
            consumer.seekToBeginning(ends.keySet());
            return;
        }
        Map<TopicPartition, Long> times = new HashMap<>();
        for (TopicPartition partition : ends.keySet()) {
            times.put(partition, since.toEpochMilli());
        }
        ends.forEach(consumer::seek);
        consumer.offsetsForTimes(times).forEach((partition, first) -> {
            if (first != null) {
                consumer.seek(partition, first.offset());
            }
        });
    }

    private void print(ConsumerRecord<String, byte[]> record, Codec codec) {
        try {
            spec.commandLine().getOut().println(EventJson.of(codec.decode(AuditEvent.class, record.value())));
        } catch (UndecodableException e) {
            spec.commandLine()
                    .getErr()
                    .println(Text.printable("slotgate: passed over offset %d of partition %d: %s"
                            .formatted(record.offset(), record.partition(), e.getMessage())));
        }
    }
}
