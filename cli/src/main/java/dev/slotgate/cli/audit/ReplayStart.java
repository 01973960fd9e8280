package dev.slotgate.cli.audit;

import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Finds where a replay begins. Where a cursor no longer fits the topic it says so, and errs towards printing too much. */
record ReplayStart(
        Consumer<String, byte[]> consumer, Map<TopicPartition, Long> ends, java.util.function.Consumer<String> warn) {
    /** A cursor outranks the time. */
    ReplayCursor seek(String topicId, Optional<ReplayCursor> earlier, @Nullable Instant since) {
        consumer.assign(ends.keySet());
        Map<TopicPartition, Long> firsts = consumer.beginningOffsets(ends.keySet());
        ReplayCursor cursor = new ReplayCursor(topicId);
        firsts.forEach((partition, first) -> cursor.move(partition.partition(), first, 0));
        if (earlier.isPresent() && earlier.get().topicId().equals(topicId)) {
            firsts.forEach((partition, first) -> resume(cursor, earlier.get(), partition, first));
        } else if (earlier.isPresent()) {
            warn.accept("the cursor is of another audit topic, so this one is read from its start");
        } else if (since != null) {
            ends.forEach((partition, end) -> cursor.move(partition.partition(), end, 0));
            consumer.offsetsForTimes(ends.keySet().stream()
                            .collect(Collectors.toMap(each -> each, each -> since.toEpochMilli())))
                    .forEach((partition, first) -> {
                        if (first != null) {
                            cursor.move(partition.partition(), first.offset(), 0);
                        }
                    });
        }
        ends.keySet()
                .forEach(partition -> consumer.seek(
                        partition, cursor.offset(partition.partition()).orElseThrow()));
        return cursor;
    }

    private void resume(ReplayCursor cursor, ReplayCursor earlier, TopicPartition partition, long first) {
        int number = partition.partition();
        long offset = earlier.offset(number).orElse(first);
        if (offset < first) {
            warn.accept((first - offset) + " events of partition " + number + " expired before they were replayed");
        } else if (offset > ends.getOrDefault(partition, 0L)) {
            warn.accept("partition " + number + " ends before the cursor, so it is read from its start");
        } else {
            cursor.move(number, offset, earlier.linesPrinted(number, offset));
        }
    }
}
