package dev.slotgate.audit.console;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import dev.slotgate.audit.store.Sighting;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Denials over time, stacked by cause. A column is one unit wide and a denial one unit high, with y downwards. */
public record Histogram(Instant from, Instant to, Duration step, long width, long height, List<Column> columns) {
    private static final long MOST_COLUMNS = 72;
    private static final Duration LEAST_SPAN = Duration.ofMinutes(10);
    private static final long[] STEP_SECONDS = {1, 10, 30, 60, 300, 900, 1800, 3600, 10_800, 21_600, 43_200, 86_400};

    public record Column(long x, Instant from, Instant to, long total, List<Block> blocks) {}

    public record Block(String tone, long y, long height) {}

    /** Where the search has no start or end of its own, the denials and the present give one. */
    static Histogram of(List<Sighting> sightings, @Nullable Instant since, @Nullable Instant until, Instant now) {
        var times = sightings.stream()
                .mapToLong(each -> each.time().getEpochSecond())
                .summaryStatistics();
        long last = Math.max(times.getMax(), (until == null ? now : until.minusMillis(1)).getEpochSecond());
        long first = Math.min(
                times.getMin(), since == null ? last - LEAST_SPAN.toSeconds() : Math.min(last, since.getEpochSecond()));
        long step = stepFor(last - first);
        long start = Math.floorDiv(first, step) * step;
        long width = (last - start) / step + 1;

        Map<Long, Map<String, Long>> counts = sightings.stream()
                .collect(groupingBy(
                        each -> (each.time().getEpochSecond() - start) / step,
                        TreeMap::new,
                        groupingBy(each -> Wording.tone(each.code()), TreeMap::new, counting())));
        long height = counts.values().stream().mapToLong(Histogram::sum).max().orElse(1);
        List<Column> columns = new ArrayList<>();
        counts.forEach((x, tones) -> {
            Instant from = Instant.ofEpochSecond(start + x * step);
            columns.add(new Column(x, from, from.plusSeconds(step), sum(tones), stack(tones, height)));
        });
        Instant from = Instant.ofEpochSecond(start);
        return new Histogram(from, from.plusSeconds(width * step), Duration.ofSeconds(step), width, height, columns);
    }

    private static long stepFor(long span) {
        long day = STEP_SECONDS[STEP_SECONDS.length - 1];
        return LongStream.of(STEP_SECONDS)
                .filter(step -> span / step < MOST_COLUMNS)
                .findFirst()
                .orElse((span / day / MOST_COLUMNS + 1) * day);
    }

    private static List<Block> stack(Map<String, Long> tones, long floor) {
        List<Block> blocks = new ArrayList<>();
        long top = floor;
        for (Map.Entry<String, Long> tone : tones.entrySet()) {
            top -= tone.getValue();
            blocks.add(new Block(tone.getKey(), top, tone.getValue()));
        }
        return blocks;
    }

    private static long sum(Map<String, Long> tones) {
        return tones.values().stream().mapToLong(count -> count).sum();
    }
}
