package dev.slotgate.e2e.testhost;

import static dev.slotgate.e2e.harness.ResultAssert.assertResult;
import static dev.slotgate.e2e.testhost.Guest.MIB;
import static dev.slotgate.e2e.testhost.Guest.hold;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.slotgate.client.SlotgateSession;
import dev.slotgate.e2e.harness.Child;
import dev.slotgate.e2e.harness.Command;
import dev.slotgate.e2e.harness.Draft;
import dev.slotgate.e2e.harness.Instance;
import dev.slotgate.e2e.harness.Owner;
import dev.slotgate.e2e.harness.Site;
import dev.slotgate.e2e.harness.Tree;
import dev.slotgate.e2e.harness.Waits;
import dev.slotgate.events.Denial;
import dev.slotgate.events.Limits;
import dev.slotgate.events.Result;
import dev.slotgate.events.Usage;
import dev.slotgate.schemas.Code;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;

/** Caps on memory and processor time, under an {@code up} that root has typed at a terminal. */
@OnTestHost
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class CapsTest {
    /** Small, since an emulated processor is slow to fill memory. */
    private static final long SHARED = 1024 * MIB;

    private static final String UNTIL_RELEASED = "open H, q(>held); select undef, undef, undef, 0.2 while -e q(held)";

    private static final String RESERVED = "SLOTGATE_LAUNCHER_RESERVED_MEMORY_BYTES";

    private long reserved;
    private Site site;
    private Instance instance;

    @BeforeAll
    void start() {
        reserved = Long.parseLong(Guest.sh("free -b | awk '/^Mem/ {print $2}'")) - SHARED;
        site = new Site();
        instance = Instance.start(site, up -> up.env(RESERVED, reserved));
    }

    @AfterAll
    void stop() {
        try (Site unused = site) {
            instance.close();
        }
    }

    @Test
    void stepPastItsCapIsToldTheCapThePeakAndWhatToRaise() throws IOException {
        Holder neighbour = holding("bob", 20, null);

        Result result = step(hold(200, "") + "; echo went on", 64 * MIB).send();

        assertResult(result)
                .failed(Code.OUT_OF_MEMORY)
                .printed("")
                .says("limits.memoryBytes (67108864", "peaked at 64 MiB");
        assertThat(result.getDenials())
                .extracting(Denial::getCode, Denial::getFix)
                .containsExactly(tuple("OUT_OF_MEMORY", "raise limits.memoryBytes"));
        assertResult(neighbour.release()).succeeded();
        Waits.await("the denial in the trail")
                .until(() -> instance.auditedDenials()
                        .toString()
                        .contains(result.getDenials().get(0).getId()));
    }

    @Test
    void capCoversAllProcessesAndThePrivateFolders() {
        assertResult(step("for n in 1 2 3; do " + hold(30, "sleep 600") + " & done; wait", 64 * MIB)
                        .send())
                .failed(Code.OUT_OF_MEMORY);
        assertResult(step("for f in /tmp /dev/shm; do head -c 40M /dev/zero > $f/big; done", 64 * MIB)
                        .send())
                .failed(Code.OUT_OF_MEMORY);
    }

    @Test
    void smallestCapIsStillExplained() {
        assertResult(step(hold(8, ""), MIB).send()).failed(Code.OUT_OF_MEMORY);
    }

    @Test
    void usageAddsUpTheProcesses() {
        Result result = step(hold(40, "system q(head -c 40M /dev/zero > /tmp/f)"), 256 * MIB)
                .send();

        assertResult(result).succeeded();
        assertThat(result.getUsage().getPeakMemoryBytes()).isBetween(80 * MIB, 256 * MIB);
    }

    @Test
    void cpusBoundTheProcessorTimeOfAllProcesses() {
        Usage usage = step("for n in 1 2; do timeout 5 sh -c 'while :; do :; done' & done; wait", null)
                .with(fields ->
                        fields.setLimits(Limits.newBuilder().setCpus(0.2).build()))
                .send()
                .getUsage();

        assertThat(usage.getCpuMillis()).isBetween(1L, usage.getWallMillis() / 4);
    }

    @Test
    void processLimitIsExplainedEvenWithoutTracing() {
        Result result = step("exec sh -c 'for n in 1 2 3 4 5 6; do sleep 60 & done'", null)
                .with(fields -> fields.setTrace("off")
                        .setLimits(Limits.newBuilder().setProcesses(4L).build()))
                .send();

        assertResult(result).failed(Code.EXIT_NONZERO).says("limits.processes (4)");
    }

    @Test
    void stepWaitsUntilTheHostCanBackItsCap() throws IOException {
        Holder first = holding("alice", 1, 600 * MIB);

        CompletableFuture<Result> second = step("true", 600 * MIB).user("bob").start();

        Waits.await("the queue").until(() -> instance.metrics().contains("slotgate_launches{state=\"queued\"} 1.0"));
        assertThat(second).isNotDone();
        assertResult(first.release()).succeeded();
        assertResult(second.join()).succeeded();
        assertResult(step("true", SHARED + 1).send())
                .refused(Code.LIMIT_UNENFORCEABLE)
                .says("1 GiB");
    }

    @Test
    void stepsWithoutACapTakeNeitherTheServicesMemoryNorACappedSteps() throws IOException {
        Holder capped = holding("bob", 500, 700 * MIB);

        Result greedy = step(hold(8000, ""), null).send();

        assertResult(greedy).failed(Code.OUT_OF_MEMORY).says("the host had no more memory");
        // The kernel charges in batches, and lets a dying process go a little over.
        assertThat(greedy.getUsage().getPeakMemoryBytes()).isLessThanOrEqualTo(SHARED - 696 * MIB);
        assertResult(capped.release()).succeeded();
    }

    @Test
    void filesThatACappedStepLeftOnTmpfsDoNotCostAnotherItsMemory() throws IOException {
        Path memory = Tree.folder(site.workspace().resolve("memory"), Owner.SHARED, "2770");
        Guest.sh("mount -t tmpfs -o mode=2770,uid=$2,gid=$3 none $1", memory, Owner.SHARED.uid(), Owner.SHARED.gid());
        try {
            assertResult(step("head -c 300M /dev/zero > " + memory + "/left", 400 * MIB)
                            .write("memory")
                            .send())
                    .succeeded();
            Holder capped = holding("bob", 450, 500 * MIB);

            Result greedy = step(hold(8000, ""), null).send();

            assertResult(greedy).failed(Code.OUT_OF_MEMORY);
            assertThat(greedy.getUsage().getPeakMemoryBytes()).isLessThanOrEqualTo(SHARED - 796 * MIB);
            assertResult(capped.release()).succeeded();
        } finally {
            Guest.sh("rm -f $1/left; umount $1", memory);
        }
    }

    @Test
    void queuedDatagramsCountAgainstTheCap() {
        String script = """
                exec python3 -Sc '
                from _socket import *
                held = [socketpair(AF_UNIX, SOCK_DGRAM) for _ in range(200)]
                for pair in held: pair[0].sendmsg([bytes(200_000)])'
                """;

        Result result = step(script, 16 * MIB).send();

        // At the cap, the kernel may refuse a large buffer before it kills anything.
        assertThat(result.getCode() + result.getStderr()).containsAnyOf("OUT_OF_MEMORY", "No buffer space");
        assertThat(result.getUsage().getPeakMemoryBytes()).isCloseTo(16L * MIB, withinPercentage(10));
    }

    @Test
    void hostWhoseMemoryIsAllBookedStillExplains() throws IOException {
        Holder whole = holding("bob", 1, SHARED);

        assertThat(instance.cli("explain", "--user", "alice", "/etc/passwd")
                        .run()
                        .orFail()
                        .stdout())
                .contains("/etc/passwd");
        assertResult(whole.release()).succeeded();
    }

    @Test
    void policysDefaultCapsARequestThatSetsNone() {
        instance.usePolicy("limits: {default: {memoryBytes: 33554432}, max: {memoryBytes: 134217728}}");
        try {
            assertThat(step(hold(64, ""), null).send().getDenials())
                    .extracting(Denial::getFix)
                    .containsExactly("raise limits.memoryBytes, up to the policy's 134217728");
        } finally {
            instance.usePolicy(Site.USUAL_RULES);
        }
    }

    @Test
    void stepReadsItsOwnCapButCanNeitherRaiseItNorSeeOtherSteps() {
        String script = """
                cd /sys/fs/cgroup$(cut -d: -f3 /proc/self/cgroup)
                cat memory.max
                echo max > memory.max || ls .. || echo $$ > ../uncapped/cgroup.procs || echo confined
                """;

        assertResult(step(script, 64 * MIB).send()).printed("67108864\nconfined\n");
    }

    @Test
    void hostsAndDoctorSayThatLimitsAreEnforced() {
        assertThat(instance.cli("hosts").run().orFail().stdout()).contains("1 GiB, cpus");
        assertThat(instance.cli("doctor", "--policy", site.policyFile())
                        .env(RESERVED, reserved)
                        .run()
                        .stdout())
                .contains("memoryBytes and cpus can be enforced", "would share 1 GiB");
    }

    @Test
    @Order(Integer.MAX_VALUE)
    void noCgroupIsLeftByAStepOrByACrash() {
        assertThat(Guest.stepCgroups())
                .as("the steps' and the uncapped ones' parents")
                .hasSize(2);
        holding("alice", 1, 64 * MIB);
        assertThat(Guest.stepCgroups()).hasSize(3);
        // While a process is left in the scope, systemd does not remove it.
        try (Child lodger = Command.of("sleep", "3600").start()) {
            Guest.sh(
                    "echo $1 > /sys/fs/cgroup$(cut -d: -f3 /proc/$2/cgroup)/cgroup.procs",
                    lodger.pid(),
                    instance.process().pid());

            instance.process().crash();

            Waits.await("the cgroups' removal").until(() -> Guest.stepCgroups().isEmpty());
        }
    }

    private record Holder(Path held, CompletableFuture<Result> result) {
        Result release() throws IOException {
            Files.delete(held);
            return result.join();
        }
    }

    private Holder holding(String user, long mebibytes, Long cap) {
        Draft step = step(hold(mebibytes, UNTIL_RELEASED), cap).user(user);
        Holder holder = new Holder(site.workspace().resolve("steps/" + step.id() + "/held"), step.start());
        Waits.await("the held memory").until(() -> Files.exists(holder.held) || holder.result.isDone());
        return holder;
    }

    private Draft step(String script, Long cap) {
        Draft step = Draft.launch(instance.client(), "bash", "-c", script).user("alice");
        return step.outputs("steps/" + step.id())
                .with(fields ->
                        fields.setLimits(Limits.newBuilder().setMemoryBytes(cap).build()));
    }

    @Test
    void commandWithinALaunchSharesItsCap() {
        try (SlotgateSession box =
                instance.client().session(step("", 64 * MIB).build()).join()) {
            assertResult(box.run("sh", "-c", hold(20, "")).join()).succeeded();

            assertResult(box.run("sh", "-c", hold(200, "")).join())
                    .failed(Code.OUT_OF_MEMORY)
                    .says("peaked at 64 MiB");

            assertResult(box.ended().join()).failed(Code.OUT_OF_MEMORY);
        }
    }
}
