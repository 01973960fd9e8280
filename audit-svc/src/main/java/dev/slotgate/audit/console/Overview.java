package dev.slotgate.audit.console;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import dev.slotgate.audit.store.DenialFilter;
import dev.slotgate.audit.store.Sighting;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What the denials of one search add up to.
 *
 * @param partial more denials match than the {@link #LIMIT} that were counted
 */
public record Overview(int total, boolean partial, Histogram histogram, List<Share> causes, List<Share> paths) {
    /** Keeps a page quick however large the store is. */
    static final int LIMIT = 50_000;

    private static final int PATHS = 8;

    /** One row of a ranking, whose first row has the count {@code most}. */
    public record Share(String name, long count, long most) {}

    /** Takes the newest matches first, and one more than {@link #LIMIT} if there are more. */
    static Overview of(List<Sighting> found, DenialFilter filter, Instant now) {
        boolean partial = found.size() > LIMIT;
        List<Sighting> counted = partial ? found.subList(0, LIMIT) : found;
        return new Overview(
                counted.size(),
                partial,
                Histogram.of(counted, partial ? null : filter.since(), filter.until(), now),
                ranking(counted, Sighting::code, Integer.MAX_VALUE),
                ranking(counted, Sighting::resolvedPath, PATHS));
    }

    private static List<Share> ranking(List<Sighting> all, Function<Sighting, @Nullable String> name, int rows) {
        Map<String, Long> counts =
                all.stream().map(name).filter(Objects::nonNull).collect(groupingBy(each -> each, counting()));
        long most = counts.values().stream().mapToLong(count -> count).max().orElse(0);
        return counts.entrySet().stream()
                .map(each -> new Share(each.getKey(), each.getValue(), most))
                .sorted(Comparator.comparingLong(Share::count).reversed().thenComparing(Share::name))
                .limit(rows)
                .toList();
    }
}
