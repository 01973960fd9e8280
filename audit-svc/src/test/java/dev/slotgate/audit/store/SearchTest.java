package dev.slotgate.audit.store;

import static dev.slotgate.audit.store.Events.ANY_DENIAL;
import static dev.slotgate.audit.store.Events.allPages;
import static dev.slotgate.audit.store.Events.approval;
import static dev.slotgate.audit.store.Events.at;
import static dev.slotgate.audit.store.Events.decided;
import static dev.slotgate.audit.store.Events.denial;
import static dev.slotgate.audit.store.Events.denied;
import static dev.slotgate.audit.store.Events.succeeded;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slotgate.events.AuditEvent;
import dev.slotgate.events.Decision;
import dev.slotgate.events.Denial;
import dev.slotgate.service.records.AuditEvents;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Random searches, paged both ways, must give what a plain filter over the events gives. */
class SearchTest extends StoreFixture {
    private final Random random = new Random(20260301);

    @Test
    void denialSearchesFindEachMatchOnce() {
        List<Denial> all = IntStream.range(0, 150)
                .mapToObj(i -> denial(pick("r1", "r2", "r3"), "key" + i, random.nextInt(4))
                        .setLabels(pick(Map.of("flow", "a"), Map.of("flow", "b"), Map.<String, String>of()))
                        .setUser(pick("alice", "bob", null))
                        .setHost(pick("east", "west", null))
                        .setCode(pick("NO_GRANT", "BLOCKED"))
                        .setNoise(random.nextInt(4) == 0)
                        .setPath(pick("/ws/a", "/ws/../etc/b", "out/c", null))
                        .setResolvedPath(pick("/ws/a", "/ws/ab", "/etc/b", null))
                        .setOtherResolvedPath(pick("/ws/moved", null, null))
                        .build())
                .toList();
        append(all.stream().map(AuditEvents::denied).toArray(AuditEvent[]::new));

        for (int round = 0; round < 120; round++) {
            DenialFilter filter = new DenialFilter(
                    pick("r1", null, null),
                    pick("alice", null, null),
                    pick("east", null, null),
                    pick("BLOCKED", null, null),
                    random.nextInt(4) == 0 ? List.of(new RequestFilter.Label("flow", "a")) : List.of(),
                    pick("/ws", "/ws/a", "out", "/", null, null),
                    null,
                    pick(at(2), null),
                    pick(at(3), null, null),
                    random.nextBoolean());
            List<Denial> found = pagedBothWays(paging -> store.denials(filter, paging));

            assertThat(found)
                    .as(filter.toString())
                    .containsExactlyInAnyOrderElementsOf(
                            all.stream().filter(each -> matches(filter, each)).toList());
            assertThat(this.<Denial>pagedBothWays(paging -> store.denialsByTime(filter, paging)))
                    .containsExactlyInAnyOrderElementsOf(found)
                    .isSortedAccordingTo(Comparator.comparing(Denial::getTime));
            assertThat(store.sightings(filter, 1000))
                    .containsExactlyInAnyOrderElementsOf(found.stream()
                            .map(each -> new Sighting(each.getTime(), each.getCode(), each.getResolvedPath()))
                            .toList());
        }
    }

    @Test
    void requestSearchesFindEachMatchOnce() {
        for (int i = 0; i < 60; i++) {
            Map<String, String> labels = Map.of("flow", pick("a", "b"), "run", pick("1", "1=2"));
            Decision decision = approval("r" + i, "d", random.nextInt(4), pick("alice", "bob"), labels);
            append(decided(decision), random.nextBoolean() ? succeeded(decision, 9) : decided(decision));
        }
        List<Attempt> all = requests(Events.ANY_REQUEST);
        assertThat(all).hasSize(60).isSortedAccordingTo(Comparator.comparing(Attempt::time));
        List<RequestFilter.Label> labels =
                List.of(new RequestFilter.Label("flow", "a"), new RequestFilter.Label("run", "1=2"));

        for (int round = 0; round < 60; round++) {
            RequestFilter filter = new RequestFilter(
                    labels.subList(0, random.nextInt(3)),
                    pick("alice", null),
                    pick("PENDING", "SUCCEEDED", null),
                    null,
                    null,
                    null,
                    pick(at(2), null),
                    null);

            assertThat(this.<Attempt>pagedBothWays(paging -> store.requests(filter, paging)))
                    .as(filter.toString())
                    .isEqualTo(
                            all.stream().filter(each -> matches(filter, each)).toList());
        }
    }

    @Test
    void pathIsLiteralAndStopsAtTheEndOfAName() {
        List<String> paths =
                List.of("/a%", "/a_/b", "/ax/b", "/A%/b", "/a", "/a/b", "/a.b", "/a0", "/\u00e9/\uDBFF\uDFFFz");
        paths.forEach(path -> append(denied(denial("r", path, 0))));

        assertThat(under("/a%")).containsExactly("/a%");
        assertThat(under("/a_")).containsExactly("/a_/b");
        assertThat(under("/a")).containsExactly("/a", "/a/b").isEqualTo(under("/a/"));
        assertThat(under("/\u00e9")).containsExactly(paths.get(8));
        assertThat(under("/")).hasSameSizeAs(paths);
    }

    @Test
    void largeRowsMakeShortPagesAndLoseNothing() {
        append(IntStream.range(0, 40)
                .mapToObj(i -> denied(denial("r", "/" + i, 0).setMessage("x".repeat(100_000))))
                .toArray(AuditEvent[]::new));

        assertThat(store.denials(ANY_DENIAL, Paging.first(1000)).items().size()).isLessThan(40);
        assertThat(denials(ANY_DENIAL).size()).isEqualTo(40);
    }

    private <T> List<T> pagedBothWays(Function<Paging, Page<T>> search) {
        List<T> forwards = allPages(3 + random.nextInt(20), false, search);
        List<T> backwards = new ArrayList<>(allPages(3 + random.nextInt(20), true, search));
        Collections.reverse(backwards);
        assertThat(backwards).isEqualTo(forwards);
        return forwards;
    }

    private List<String> under(String prefix) {
        return denials(new DenialFilter(null, null, null, null, List.of(), prefix, null, null, null, false)).stream()
                .map(Denial::getPath)
                .toList();
    }

    private static boolean matches(DenialFilter filter, Denial denial) {
        return allows(filter.requestId(), denial.getRequestId())
                && allows(filter.user(), denial.getUser())
                && allows(filter.host(), denial.getHost())
                && allows(filter.code(), denial.getCode())
                && (filter.labels().isEmpty() || "a".equals(denial.getLabels().get("flow")))
                && (filter.until() == null || denial.getTime().isBefore(filter.until()))
                && (filter.withNoise() || !denial.getNoise())
                && (filter.since() == null || !denial.getTime().isBefore(filter.since()))
                && (filter.path() == null
                        || Stream.of(denial.getPath(), denial.getResolvedPath(), denial.getOtherResolvedPath())
                                .anyMatch(path -> path != null && Path.of(path).startsWith(filter.path())));
    }

    private static boolean matches(RequestFilter filter, Attempt attempt) {
        return allows(filter.user(), attempt.user().orElse(null))
                && allows(filter.status(), attempt.status())
                && (filter.since() == null || !attempt.time().isBefore(filter.since()))
                && filter.labels().stream()
                        .allMatch(label -> label.value().equals(attempt.labels().get(label.name())));
    }

    private static boolean allows(String wanted, String actual) {
        return wanted == null || wanted.equals(actual);
    }

    @SafeVarargs
    private <T> T pick(T... choices) {
        return Arrays.asList(choices).get(random.nextInt(choices.length));
    }
}
