package dev.slotgate.audit.store;

import java.util.Map;

/**
 * A place in the audit topic: for each partition, the offset of the next record. Offsets mean nothing without the
 * topic's id, which changes when the topic is deleted and made again.
 *
 * @param epochs for each partition, the leader epoch of the last record that was read. By it the broker can tell that it
 *     has lost the end of its log since, and has given those offsets to other records.
 */
public record Position(String topicId, Map<Integer, Long> offsets, Map<Integer, Integer> epochs) {
    public static final Position NOWHERE = new Position("", Map.of());

    public Position {
        offsets = Map.copyOf(offsets);
        epochs = Map.copyOf(epochs);
    }

    public Position(String topicId, Map<Integer, Long> offsets) {
        this(topicId, offsets, Map.of());
    }

    public long offset(int partition) {
        return offsets.getOrDefault(partition, 0L);
    }

    public boolean hasReached(Position target) {
        return topicId.equals(target.topicId)
                && target.offsets.entrySet().stream().allMatch(end -> offset(end.getKey()) >= end.getValue());
    }
}
