package dev.slotgate.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slotgate.client.bus.Bus;
import dev.slotgate.client.bus.SchemaTopic;
import dev.slotgate.events.OutputEvent;
import dev.slotgate.events.Request;
import dev.slotgate.events.Result;
import dev.slotgate.events.Stage;
import dev.slotgate.schemas.Code;
import dev.slotgate.schemas.Codec;
import dev.slotgate.schemas.Refusal;
import dev.slotgate.schemas.Requests;
import dev.slotgate.schemas.Subject;
import dev.slotgate.schemas.Topic;
import dev.slotgate.schemas.UndecodableException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Sends requests and matches their results. Safe for concurrent use, with any number in flight, equal ids included.
 *
 * <p>A refusal is a result like any other. A future fails only if Kafka does, or the client is closed; whether the
 * request ran is then unknown, and sending it again is the safe way to find out. The client waits through a restart
 * of the broker. Futures complete on the client's threads: chain slow work with the {@code Async} methods.
 */
public final class SlotgateClient implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(SlotgateClient.class);

    private final Bus bus;
    private final Codec codec;
    private final Producer<String, byte[]> producer;
    private final Map<String, CompletableFuture<Result>> attempts = new ConcurrentHashMap<>();
    private final Set<LiveOutput> watched = ConcurrentHashMap.newKeySet();
    private final Map<Topic, TopicFollower> followers = new ConcurrentHashMap<>();
    private volatile @Nullable RuntimeException ended;

    private SlotgateClient(Bus bus) {
        this.bus = bus;
        this.codec = new Codec(new SchemaTopic(bus));
        this.producer = bus.producer();
    }

    /** Returns when requests can be sent, and throws a {@link KafkaException} if the cluster cannot be used. */
    public static SlotgateClient connect(Bus bus) {
        SlotgateClient client = new SlotgateClient(bus);
        try {
            client.follow(Topic.RESULTS, new Results(client));
            SchemaTopic.publish(client.producer, List.of(Request.getClassSchema()));
            client.producer.partitionsFor(Topic.REQUESTS.name());
            return client;
        } catch (RuntimeException e) {
            client.close();
            throw e;
        }
    }

    /** Cancelling the future only stops the wait. To stop a launch, send a {@code cancel} request. */
    public CompletableFuture<Result> send(Request request) {
        return submit(request, null).result();
    }

    /**
     * A request on its way.
     *
     * @param accepted completes once the broker has it, or once there is a result
     */
    public record Receipt(CompletableFuture<Boolean> accepted, CompletableFuture<Result> result) {}

    /** As {@link #send(Request)}, for a service that sends for others. The audit trail keeps the sender's name. */
    public Receipt submit(Request request, @Nullable String sender) {
        byte[] value = Codec.encode(request);
        String attempt = UUID.randomUUID().toString();
        ProducerRecord<String, byte[]> record = new ProducerRecord<>(Topic.REQUESTS.name(), request.getId(), value);
        record.headers().add(Topic.ATTEMPT_HEADER, attempt.getBytes(UTF_8));

        if (sender != null) {
            record.headers().add(Topic.SENDER_HEADER, sender.getBytes(UTF_8));
        }
        CompletableFuture<Result> result = new CompletableFuture<>();
        CompletableFuture<Boolean> accepted = new CompletableFuture<>();
        attempts.put(attempt, result);
        var unused = result.whenComplete((answer, failure) -> {
            attempts.remove(attempt);
            var unusedChange = failure == null ? accepted.complete(true) : accepted.completeExceptionally(failure);
        });
        RuntimeException cause = ended;
        if (cause != null) {
            result.completeExceptionally(cause);
            return new Receipt(accepted, result);
        }
        try {
            var unusedReceipt = producer.send(record, (receipt, failure) -> {
                if (failure instanceof RecordTooLargeException) {
                    result.complete(tooLarge(request, value.length));
                } else if (failure != null) {
                    result.completeExceptionally(failure);
                } else {
                    accepted.complete(true);
                }
            });
        } catch (KafkaException | IllegalStateException e) {
            result.completeExceptionally(e);
        }
        return new Receipt(accepted, result);
    }

    /** Sends a launch, and hands its output to the listener as it is written. */
    public CompletableFuture<Result> send(Request request, OutputListener listener) {
        String fingerprint = Requests.fingerprint(request);
        Predicate<@Nullable String> isOwn = marked -> marked == null || marked.equals(fingerprint);
        return watch(request.getId(), isOwn, listener, () -> submit(request, null))
                .result();
    }

    /**
     * Listens for a launch's output, and then has {@code send} submit it.
     *
     * @param isOwn judges the fingerprint that a host has marked output with, since another request may be running under the id
     */
    public Receipt watch(
            String id, Predicate<@Nullable String> isOwn, OutputListener listener, Supplier<Receipt> send) {
        LiveOutput live = new LiveOutput(id, isOwn, listener);
        CompletableFuture<Result> complete = live.complete();
        try {
            follow(Topic.OUTPUT, new Outputs(this));
        } catch (KafkaException e) {
            return new Receipt(CompletableFuture.failedFuture(e), CompletableFuture.failedFuture(e));
        }
        watched.add(live);
        Receipt receipt = send.get();
        CompletableFuture<Result> result = receipt.result();
        var unusedJoin = result.whenComplete((answer, failure) -> {
            if (failure == null) {
                live.accept(answer);
            } else {
                complete.completeExceptionally(failure);
            }
        });
        var unusedCleanup = complete.whenComplete((answer, failure) -> {
            watched.remove(live);
            result.cancel(false);
        });
        return new Receipt(receipt.accepted(), complete);
    }

    /**
     * Starts a launch that only holds a sandbox open, and completes once commands can run in it. The request's id and command are replaced,
     * since under a used id the commands would enter an earlier sandbox.
     * If the launch ends instead, the future fails with a {@link SlotgateSession.NotStartedException}.
     */
    public CompletableFuture<SlotgateSession> session(Request launch) {
        return SlotgateSession.open(this, launch);
    }

    /** Whether Kafka has failed for good, or the client has been closed. */
    public boolean hasEnded() {
        return ended != null;
    }

    /** Fails the futures that still wait. Their launches go on. */
    @Override
    public void close() {
        synchronized (followers) {
            end(new KafkaException("the client was closed before the result came"));
            followers.values().forEach(TopicFollower::close);
            followers.clear();
        }
        producer.close(Duration.ofSeconds(2));
    }

    private void follow(Topic topic, TopicFollower.Reader reader) {
        synchronized (followers) {
            if (ended == null && !followers.containsKey(topic)) {
                followers.put(topic, TopicFollower.open(bus, topic, reader));
            }
        }
    }

    private void end(RuntimeException cause) {
        ended = cause;
        attempts.values().forEach(result -> result.completeExceptionally(cause));
        watched.forEach(live -> live.complete().completeExceptionally(cause));
    }

    private static Result tooLarge(Request request, int bytes) {
        Refusal refusal = Refusal.of(
                Code.TOO_LARGE,
                "the request is %d bytes, and the limit is %d".formatted(bytes, Requests.MAX_BYTES),
                "put large input in a file, and grant that file");
        return new Subject(
                        request.getId(),
                        Requests.fingerprint(request),
                        request.getKind(),
                        null,
                        request.getUser(),
                        null,
                        request.getLabels())
                .refused(Stage.ADMISSION, refusal)
                .build();
    }

    private record Results(SlotgateClient client) implements TopicFollower.Reader {
        @Override
        public void read(ConsumerRecords<String, byte[]> records) {
            for (ConsumerRecord<String, byte[]> record : records) {
                Header attempt = record.headers().lastHeader(Topic.ATTEMPT_HEADER);
                if (attempt == null || attempt.value() == null) {
                    continue;
                }
                CompletableFuture<Result> waiting = client.attempts.get(new String(attempt.value(), UTF_8));
                if (waiting != null) {
                    try {
                        waiting.complete(client.codec.decode(Result.class, record.value()));
                    } catch (UndecodableException | KafkaException e) {
                        waiting.completeExceptionally(e);
                    }
                }
            }
        }

        @Override
        public void failed(RuntimeException cause) {
            client.end(cause);
        }
    }

    private record Outputs(SlotgateClient client) implements TopicFollower.Reader {
        @Override
        public void read(ConsumerRecords<String, byte[]> records) {
            for (ConsumerRecord<String, byte[]> record : records) {
                for (LiveOutput live : client.watched) {
                    if (live.requestId().equals(record.key())) {
                        deliver(record, live);
                    }
                }
            }
            client.watched.forEach(live -> live.expire(records.isEmpty()));
        }

        private void deliver(ConsumerRecord<String, byte[]> record, LiveOutput live) {
            try {
                live.accept(client.codec.decode(OutputEvent.class, record.value()));
            } catch (UndecodableException e) {
                LOG.warn("Passed over unreadable output partition={} offset={}", record.partition(), record.offset());
            }
        }

        @Override
        public void failed(RuntimeException cause) {
            client.end(cause);
        }
    }
}
