package dev.slotgate.e2e.reliability;

import static dev.slotgate.e2e.harness.ResultAssert.assertResult;
import static dev.slotgate.e2e.reliability.ReliabilityTest.EAST;
import static dev.slotgate.e2e.reliability.ReliabilityTest.WEST;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slotgate.e2e.harness.Connection;
import dev.slotgate.e2e.harness.Draft;
import dev.slotgate.e2e.harness.Fleet;
import dev.slotgate.e2e.harness.Owner;
import dev.slotgate.events.Denial;
import dev.slotgate.events.Request;
import dev.slotgate.events.Result;
import dev.slotgate.events.Status;
import dev.slotgate.schemas.Code;
import dev.slotgate.schemas.Kind;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;

/**
 * A request of the chaos test, and what must become of it unless it is interrupted.
 *
 * @param step null unless it is a launch
 * @param denials the codes of its denials
 */
record Errand(Delivery delivery, Step step, Status status, List<String> denials) {
    private static final List<String> USERS = Owner.isRoot() ? List.of("alice", "bob", "carol") : List.of("carol");

    static Errand draw(Fleet fleet, Random random) {
        String host = random.nextBoolean() ? EAST : WEST;
        String user = USERS.get(random.nextInt(USERS.size()));
        Step step = Step.quick(fleet, host);
        Connection browser = new Connection(fleet.client(), user, host + "-" + random.nextInt(8));
        return switch (random.nextInt(12)) {
            case 0 -> of(fleet, new Step(fleet, host, "exit 3"), user, Status.FAILED);
            case 1, 2 -> of(fleet, new Step(fleet, host, "sleep 0." + random.nextInt(10)), user, Status.SUCCEEDED);
            case 3, 4 -> of(fleet, Step.denied(fleet, host), user, Status.SUCCEEDED, Code.NO_GRANT);
            case 5 -> {
                step.launch().read("../outside");
                yield of(fleet, step, user, Status.REFUSED, Code.PATH_OUTSIDE_ROOTS);
            }
            case 6 -> {
                step.launch().with(fields -> fields.setSecrets(Map.of("TOKEN", "absent")));
                yield of(fleet, step, user, Status.REFUSED, Code.SECRET_MISSING);
            }
            case 7 ->
                of(
                        fleet,
                        Draft.of(fleet.client(), Kind.PREPARE).user(user).write("made/" + user),
                        host,
                        Status.SUCCEEDED);
            case 8 -> of(fleet, browser.opening("extension"), host, Status.SUCCEEDED);
            case 9 -> {
                Draft publish = new Connection(fleet.client(), user, "unopened").publish("a.png", "shots/a.png");
                yield of(fleet, publish.write("shots"), host, Status.REFUSED, Code.SCOPE_NOT_OPEN);
            }
            default -> of(fleet, step, user, Status.SUCCEEDED);
        };
    }

    static Errand of(Fleet fleet, Step step, String user, Status status, Code... denials) {
        return new Errand(new Delivery(fleet.client(), step.launch().user(user).build()), step, status, names(denials));
    }

    private static Errand of(Fleet fleet, Draft draft, String host, Status status, Code... denials) {
        Request request = draft.with(fields -> fields.setHost(host)).build();
        return new Errand(new Delivery(fleet.client(), request), null, status, names(denials));
    }

    private static List<String> names(Code... codes) {
        return Arrays.stream(codes).map(Code::name).toList();
    }

    Result result() {
        return delivery.answers().get(0);
    }

    /** Every send got the same result, and it agrees with the command's file and with the stored denials' codes. */
    void assertTruthful(List<String> stored) {
        Result result = result();
        assertThat(delivery.answers()).containsOnly(result);
        if (result.getStatus() == Status.INTERRUPTED) {
            assertResult(result).says("died");
            assertThat(stored).as("the stored denials of %s", delivery).isIn(List.of(), denials);
            if (step != null) {
                assertThat(step.lines()).as("%s", delivery).isIn(Step.NEVER_RAN, Step.CUT_SHORT, Step.RAN_ONCE);
            }
            return;
        }
        assertResult(result).returns(status, Result::getStatus);
        assertThat(result.getDenials()).map(Denial::getCode).as("%s", delivery).isEqualTo(denials);
        assertThat(stored).as("the stored denials of %s", delivery).isEqualTo(denials);
        if (step != null) {
            assertThat(step.lines())
                    .as("%s", delivery)
                    .isEqualTo(status == Status.REFUSED ? Step.NEVER_RAN : Step.RAN_ONCE);
        }
    }
}
