package dev.slotgate.proxy;

import java.util.Map;
import java.util.concurrent.atomic.LongAdder;

/** Counts for all steps together. None has a destination in it, so their number is fixed. */
final class ProxyMetrics {
    final LongAdder open = new LongAdder();
    final LongAdder connections = new LongAdder();
    final LongAdder rejections = new LongAdder();
    final LongAdder sent = new LongAdder();
    final LongAdder received = new LongAdder();

    Map<String, Long> read(long steps) {
        return Map.of(
                "slotgate.egress.steps", steps,
                "slotgate.egress.open.connections", open.sum(),
                "slotgate.egress.connections.total", connections.sum(),
                "slotgate.egress.rejections.total", rejections.sum(),
                "slotgate.egress.sent.bytes.total", sent.sum(),
                "slotgate.egress.received.bytes.total", received.sum());
    }
}
