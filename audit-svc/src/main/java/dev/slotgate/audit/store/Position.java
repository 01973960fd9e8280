package dev.slotgate.audit.store;

import java.util.Map;

/**
 * A place in the audit topic: for each partition, the offset of the next record. Offsets mean nothing without the
 * topic's id, which changes when the topic is deleted and made again.
 */
public record Position(String topicId, Map<Integer, Long> offsets) {
    public static final Position NOWHERE = new Position("", Map.of());

    public Position {
        offsets = Map.copyOf(offsets);
    }

    public long offset(int partition) {
        return offsets.getOrDefault(partition, 0L);
    }

    public boolean hasReached(Position target) {
        return topicId.equals(target.topicId)
                && target.offsets.entrySet().stream().allMatch(end -> offset(end.getKey()) >= end.getValue());
    }
}
