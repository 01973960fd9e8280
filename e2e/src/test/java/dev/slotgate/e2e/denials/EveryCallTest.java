package dev.slotgate.e2e.denials;

import static dev.slotgate.e2e.harness.ResultAssert.assertResult;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.slotgate.e2e.harness.Draft;
import dev.slotgate.e2e.harness.NeedsRoot;
import dev.slotgate.e2e.harness.OnSharedInstance;
import dev.slotgate.e2e.harness.Owner;
import dev.slotgate.e2e.harness.Scenario;
import dev.slotgate.e2e.harness.Tree;
import dev.slotgate.events.BlockedAt;
import dev.slotgate.events.Denial;
import dev.slotgate.events.Result;
import dev.slotgate.schemas.Code;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Every traced call under every cause. The errnos that the program itself saw are the measure of the report. */
@OnSharedInstance
class EveryCallTest {
    private static final Set<String> FORBIDDEN = Set.of("EACCES", "EPERM", "EROFS");

    private Scenario scenario;
    private Path area;

    @BeforeEach
    void makeArea(Scenario given) {
        scenario = given;
        area = scenario.folder("a", Owner.SERVICE, "0755");
    }

    @AfterEach
    void removeArea() {
        Tree.delete(area);
    }

    @Test
    void grantedCallsAreNoDenial() throws IOException {
        furnish(Owner.SERVICE, "0755");

        Result result = everyCall().write(area).send();

        assertResult(result).succeeded();
        assertThat(result.getStdout().lines()).hasSize(Call.values().length).doesNotContainAnyElementsOf(FORBIDDEN);
        assertThat(result.getDenials()).isEmpty();
    }

    @Test
    void callsOnAMissingPathAreNoDenialWhetherOrNotItIsGranted() {
        Path parent = area;
        area = parent.resolve("missing");

        for (Draft launch :
                List.of(everyCall(), everyCall().read(parent), everyCall().write(parent))) {
            Result result = launch.send();

            assertResult(result).succeeded();
            assertThat(result.getStdout().lines()).contains("ENOENT").doesNotContain("0");
            assertThat(result.getDenials()).isEmpty();
        }
    }

    @Test
    void withoutAGrantReadsAndChangesAreNoGrant() throws IOException {
        furnish(Owner.SERVICE, "0755");

        assertDenied(everyCall().send(), Code.NO_GRANT, Call.Effect.READS, Call.Effect.WRITES, Call.Effect.OWNS);
    }

    @Test
    void underAReadGrantChangesAreNoGrant() throws IOException {
        furnish(Owner.SERVICE, "0755");

        Result result = everyCall().read(area).send();

        assertDenied(result, Code.NO_GRANT, Set.of("access"), Call.Effect.WRITES, Call.Effect.OWNS);
        assertThat(result.getDenials())
                .allSatisfy(denial ->
                        assertThat(denial.getFix()).startsWith("add " + area).endsWith(" to write"));
    }

    @Test
    void closedFolderOnTheWayStopsEveryCall() throws IOException {
        furnish(Owner.SERVICE, "0755");
        Tree.set(area, Owner.SERVICE, "0600");

        Result result = everyCall().write(scenario.path("")).send();

        assertDenied(result, Code.UNIX_PERMISSIONS, Call.Effect.values());
        assertThat(result.getDenials())
                .extracting(Denial::getBlockedAt)
                .containsOnly(
                        new BlockedAt(area.toString(), (long) Owner.SERVICE.uid(), (long) Owner.SERVICE.gid(), "0600"));
    }

    @Test
    @NeedsRoot
    void anotherAccountsFilesStopAllButLookups() throws IOException {
        furnish(Owner.STRANGER, "0700");
        Tree.set(area, Owner.STRANGER, "0755");

        Result result = everyCall().write(scenario.path("")).send();

        assertDenied(
                result,
                Code.UNIX_PERMISSIONS,
                EnumSet.complementOf(EnumSet.of(Call.Effect.LOOKS)).toArray(Call.Effect[]::new));
        assertThat(result.getDenials())
                .extracting(denial -> denial.getBlockedAt().getUid())
                .containsOnly((long) Owner.STRANGER.uid());
    }

    @Test
    void blockedFolderStopsEveryCall() throws IOException {
        furnish(Owner.SERVICE, "0755");

        assertDenied(everyCall().write(scenario.path("")).blocked(area).send(), Code.BLOCKED, Call.Effect.values());
    }

    @Test
    void readOnlyFolderStopsChanges() throws IOException {
        furnish(Owner.SERVICE, "0755");

        assertDenied(
                everyCall().write(scenario.path("")).readOnly(area).send(),
                Code.BLOCKED,
                Call.Effect.WRITES,
                Call.Effect.OWNS);
    }

    @Test
    void hostsTmpIsHiddenFromEveryCall() throws IOException {
        area = Tree.temporaryIn(Path.of("/tmp"));
        furnish(Owner.SERVICE, "0755");

        assertDenied(everyCall().send(), Code.PRIVATE_MOUNT, Set.of("access", "watch"), Call.Effect.values());
    }

    @Test
    void callsByDescriptorAreResolvedToTheirFile() {
        String file = scenario.file("a/f", "x").toString();
        String closed = scenario.folder("a/closed", Owner.SERVICE, "0600").toString();
        Draft launch = Calls.launch(scenario, "fchdir", closed).read(area);
        Stream.of("fchmod", "fchown", "futimens", "fsetxattr", "fremovexattr")
                .forEach(call -> launch.arguments(call, file));

        assertThat(launch.send().getDenials())
                .extracting(Denial::getCode, Denial::getOperation, Denial::getResolvedPath, Denial::getCount)
                .containsExactlyInAnyOrder(
                        tuple("UNIX_PERMISSIONS", "chdir", closed, 1L),
                        tuple("NO_GRANT", "chmod", file, 1L),
                        tuple("NO_GRANT", "chown", file, 1L),
                        tuple("NO_GRANT", "utime", file, 1L),
                        tuple("NO_GRANT", "xattr", file, 2L));
    }

    @Test
    void opensModeLeavesOutOnlyLookups() throws IOException {
        furnish(Owner.SERVICE, "0755");
        Tree.set(area, Owner.SERVICE, "0600");

        Result full = everyCall().send();
        Result opens = everyCall().with(fields -> fields.setTrace("opens")).send();

        assertThat(full.getTrace()).isEqualTo("full");
        assertThat(opens.getTrace()).isEqualTo("opens");
        assertResult(opens).printed(full.getStdout());
        assertThat(opens.getDenials())
                .extracting(Denial::getPath)
                .containsExactlyInAnyOrderElementsOf(full.getDenials().stream()
                        .filter(denial -> !Set.of("stat", "access").contains(denial.getOperation()))
                        .map(Denial::getPath)
                        .toList());
    }

    @Test
    void withTracingOffTheSameCallsFailAndNoneIsRecorded() throws IOException {
        furnish(Owner.SERVICE, "0755");

        Result off = everyCall().with(fields -> fields.setTrace("off")).send();

        assertResult(off).succeeded().printed(everyCall().send().getStdout());
        assertThat(off.getTrace()).isEqualTo("off");
        assertThat(off.getDenials()).isEmpty();
    }

    private void furnish(Owner owner, String mode) throws IOException {
        for (Call call : Call.values()) {
            call.furnish(area, Calls.program(scenario), owner, mode);
        }
    }

    private Draft everyCall() {
        Draft launch = Calls.launch(scenario);
        Arrays.stream(Call.values()).forEach(call -> launch.arguments(call.word(), call.target(area)));
        return launch;
    }

    /** Calls with these effects were denied for this cause, once each, and no other call was. */
    private void assertDenied(Result result, Code cause, Call.Effect... effects) {
        assertDenied(result, cause, Set.of(), effects);
    }

    /** The operations in {@code probes} are noise in a step that succeeds. */
    private void assertDenied(Result result, Code cause, Set<String> probes, Call.Effect... effects) {
        assertResult(result).succeeded();
        Iterator<String> errnos = result.getStdout().lines().iterator();
        SoftAssertions softly = new SoftAssertions();
        for (Call call : Call.values()) {
            String errno = errnos.next();
            String path = call.target(area).toString();
            boolean denied = (List.of(effects).contains(call.effect) && !errno.equals("ENOSYS"))
                    || (call.effect == Call.Effect.CONNECTS && FORBIDDEN.contains(errno));
            softly.assertThat(result.getDenials())
                    .filteredOn(denial -> path.equals(denial.getPath()))
                    .extracting(
                            Denial::getCode,
                            Denial::getOperation,
                            Denial::getErrno,
                            Denial::getResolvedPath,
                            Denial::getCount)
                    .as("%s, which got %s", call, errno)
                    .isEqualTo(
                            denied && !probes.contains(call.operation)
                                    ? List.of(tuple(cause.name(), call.operation, errno, path, 1L))
                                    : List.of());
        }
        softly.assertAll();
        assertThat(result.getDenials()).allSatisfy(denial -> {
            assertThat(denial.getCode()).isEqualTo(cause.name());
            assertThat(denial.getPath()).startsWith(area + "/");
            assertThat(denial.getProgram()).isEqualTo(Calls.program(scenario).toString());
            assertThat(denial.getFix()).isNotBlank();
        });
    }
}
