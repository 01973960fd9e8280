package dev.slotgate.e2e.reliability;

import static dev.slotgate.e2e.reliability.ReliabilityTest.EAST;
import static dev.slotgate.e2e.reliability.ReliabilityTest.WEST;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slotgate.e2e.harness.Connection;
import dev.slotgate.e2e.harness.Fleet;
import dev.slotgate.e2e.harness.Node;
import dev.slotgate.e2e.harness.Waits;
import dev.slotgate.events.Status;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Sends mixed requests, a fifth of them twice, while one process after another is killed and started again. The seed
 * fixes the requests and the victims, but not where in its work a victim is hit.
 */
abstract class ChaosCases {
    private static final boolean LONG = Boolean.getBoolean("chaos.long");
    private static final long SEED = Long.getLong("chaos.seed", 1);
    private static final int REQUESTS = LONG ? 2000 : 250;
    private static final int LONG_KILLS = 20;
    private static final int IN_FLIGHT = 16;

    private final Fleet fleet = ReliabilityTest.fleet;
    private final Random random = new Random(SEED);
    private final List<Errand> errands = new ArrayList<>();

    @Test
    void nothingRunsTwiceEveryResultIsTrueAndEveryDenialIsStoredOnce() {
        Instant start = Instant.now();
        List<Node> victims = victims();
        victims.forEach(victim -> killUnderTraffic(victim, REQUESTS / victims.size()));
        awaitUnsettledAtMost(0);

        Waits.await("the audit store").untilAsserted(() -> {
            Map<String, String> statuses = Store.statuses(fleet);
            Map<String, List<String>> denials = Store.denials(fleet);
            for (Errand errand : errands) {
                String id = errand.result().getId();
                errand.assertTruthful(denials.getOrDefault(id, List.of()));
                assertThat(statuses.get(id))
                        .as("the stored status of %s", errand.delivery())
                        .isEqualTo(errand.result().getStatus().name());
            }
        });
        report(victims, Duration.between(start, Instant.now()));
    }

    /** One process of each kind; in the long form, all of them again and again. */
    private List<Node> victims() {
        List<Node> round = new ArrayList<>(List.of(
                fleet.broker(), fleet.admission("one"), fleet.launcher(EAST), fleet.artifact(WEST), fleet.audit()));
        if (LONG) {
            round.addAll(List.of(fleet.admission("two"), fleet.launcher(WEST), fleet.artifact(EAST)));
        }
        int kills = LONG ? LONG_KILLS : round.size();
        List<Node> victims = new ArrayList<>();
        while (victims.size() < kills) {
            Collections.shuffle(round, random);
            victims.addAll(round);
        }
        return victims.subList(0, kills);
    }

    /** Two thirds of the requests lead up to the kill, and the rest are sent while the victim is down. */
    private void killUnderTraffic(Node victim, int requests) {
        int total = errands.size() + requests;
        Stream.of(EAST, WEST)
                .filter(host -> victim.equals(fleet.launcher(host)))
                .forEach(this::beginDoomedStep);
        while (errands.size() < total - requests / 3) {
            awaitUnsettledAtMost(IN_FLIGHT);
            send(Errand.draw(fleet, random));
        }
        victim.kill();
        // Started first, because a send may block for as long as the broker is away.
        victim.start();
        while (errands.size() < total) {
            send(Errand.draw(fleet, random));
        }
        victim.awaitReady();
    }

    /** So that each death of a launcher is certain to cut a command short. */
    private void beginDoomedStep(String host) {
        Step step = Step.held(fleet, host);
        send(Errand.of(fleet, step, Connection.USER, Status.INTERRUPTED));
        step.awaitLines(Step.CUT_SHORT);
    }

    private void send(Errand errand) {
        errands.add(errand);
        errand.delivery().send();
        if (random.nextInt(5) == 0) {
            errand.delivery().send();
        }
    }

    private void awaitUnsettledAtMost(int most) {
        Waits.await("results")
                .untilAsserted(
                        () -> assertThat(errands.stream().map(Errand::delivery).filter(each -> !each.isSettled()))
                                .hasSizeLessThanOrEqualTo(most));
    }

    private void report(List<Node> victims, Duration took) {
        System.out.printf(
                "Chaos seed=%d requests=%d sends=%d seconds=%d statuses=%s files=%s denials=%d kills=%s%n",
                SEED,
                errands.size(),
                errands.stream().mapToInt(errand -> errand.delivery().sends()).sum(),
                took.toSeconds(),
                count(errands.stream().map(errand -> errand.result().getStatus())),
                count(errands.stream()
                        .filter(errand -> errand.step() != null)
                        .map(errand -> errand.step().lines())),
                errands.stream()
                        .mapToInt(errand -> errand.result().getDenials().size())
                        .sum(),
                count(victims.stream()));
    }

    private static Map<String, Long> count(Stream<?> things) {
        return things.collect(Collectors.groupingBy(Object::toString, TreeMap::new, Collectors.counting()));
    }
}
