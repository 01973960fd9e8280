package dev.slotgate.cli.audit;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.slotgate.cli.ExitCode;
import dev.slotgate.cli.Fault;
import dev.slotgate.cli.ResultPrinter;
import dev.slotgate.cli.instance.Instance;
import dev.slotgate.client.bus.Bus;
import dev.slotgate.client.bus.SchemaTopic;
import dev.slotgate.events.AuditEvent;
import dev.slotgate.schemas.Codec;
import dev.slotgate.schemas.EventJson;
import dev.slotgate.schemas.Topic;
import dev.slotgate.schemas.UndecodableException;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** Holds a consumer and no producer, so it cannot cause a launch. */
@Command(
        name = "replay",
        description = {
            "Print the audit topic itself as JSON Lines, each with a cursor. Nothing runs again.",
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

    enum Format {
        JSON,
        OCSF
    }

    @Option(
            names = "--format",
            paramLabel = "json|ocsf",
            description = "Slotgate's own events, which is the default, or OCSF's.")
    Format format = Format.JSON;

    @Option(names = "--after", paramLabel = "CURSOR", description = "Go on after the line that has this cursor.")
    @Nullable
    String after;

    @Option(
            names = "--cursor-file",
            paramLabel = "FILE",
            description = "Go on after the cursor in this file, and keep it up to date.")
    @Nullable
    Path cursorFile;

    @Override
    public Integer call() throws IOException {
        CursorFile kept = new CursorFile(Optional.ofNullable(cursorFile));
        Optional<ReplayCursor> earlier = (after == null ? kept.read() : Optional.of(after)).map(this::parse);
        Bus bus = Instance.require().bus();
        Codec codec = new Codec(new SchemaTopic(bus));
        // Closing a consumer first waits for its last fetch.
        Map<String, Integer> briefFetches = Map.of(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, follow ? 500 : 10);
        try (Consumer<String, byte[]> consumer = bus.withDefaults(briefFetches).consumer()) {
            Map<TopicPartition, Long> ends = consumer.endOffsets(Bus.partitions(consumer, Topic.AUDIT));
            ReplayCursor cursor = new ReplayStart(consumer, ends, this::warn).seek(topicId(bus), earlier, since);
            kept.advance(cursor.toString(), () -> true);
            kept.save();
            long lastHeard = System.nanoTime();
            while (follow
                    || ends.entrySet().stream().anyMatch(end -> consumer.position(end.getKey()) < end.getValue())) {
                ConsumerRecords<String, byte[]> records = consumer.poll(POLL);
                for (ConsumerRecord<String, byte[]> record : records) {
                    if (!print(record, lines(record, codec), cursor, kept)) {
                        return ExitCode.BROKEN_PIPE;
                    }
                }
                kept.save();
                if (follow || !records.isEmpty()) {
                    lastHeard = System.nanoTime();
                } else if (System.nanoTime() - lastHeard > TIMEOUT.toNanos()) {
                    throw new Fault("the broker stopped answering, so the replay is incomplete");
                }
            }
        }
        return ExitCode.OK;
    }

    private ReplayCursor parse(String written) {
        String where = after == null ? String.valueOf(cursorFile) : "--after";
        return ReplayCursor.parse(written)
                .orElseThrow(() -> new ParameterException(
                        spec.commandLine(), where + " does not hold the cursor of a line of replay"));
    }

    private static String topicId(Bus bus) {
        try (Admin admin = bus.admin()) {
            return Bus.await(admin.describeTopics(List.of(Topic.AUDIT.name())).allTopicNames())
                    .values()
                    .iterator()
                    .next()
                    .topicId()
                    .toString();
        }
    }

    private List<ObjectNode> lines(ConsumerRecord<String, byte[]> record, Codec codec) {
        try {
            AuditEvent event = codec.decode(AuditEvent.class, record.value());
            return format == Format.OCSF ? Ocsf.of(event) : List.of(EventJson.tree(event));
        } catch (UndecodableException e) {
            warn("passed over offset %d of partition %d: %s"
                    .formatted(record.offset(), record.partition(), e.getMessage()));
            return List.of();
        }
    }

    /** False if nobody reads any more. */
    private boolean print(
            ConsumerRecord<String, byte[]> record, List<ObjectNode> lines, ReplayCursor cursor, CursorFile kept) {
        PrintWriter out = spec.commandLine().getOut();
        for (int i = cursor.linesPrinted(record.partition(), record.offset()); i < lines.size(); i++) {
            boolean last = i == lines.size() - 1;
            cursor.move(record.partition(), last ? record.offset() + 1 : record.offset(), last ? 0 : i + 1);
            ObjectNode line = lines.get(i);
            (format == Format.OCSF ? line.withObject("/unmapped") : line).put("cursor", cursor.toString());
            if (!kept.advance(cursor.toString(), () -> {
                out.println(line);
                return !out.checkError();
            })) {
                return false;
            }
        }
        cursor.move(record.partition(), record.offset() + 1, 0);
        return kept.advance(cursor.toString(), () -> true);
    }

    private void warn(String text) {
        new ResultPrinter(spec.commandLine().getErr()).line("slotgate: " + text);
    }
}
