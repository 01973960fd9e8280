package dev.slotgate.e2e.operations;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.slotgate.e2e.harness.Checkout;
import dev.slotgate.e2e.harness.Command;
import dev.slotgate.e2e.harness.Exited;
import dev.slotgate.e2e.harness.NeedsRoot;
import dev.slotgate.e2e.harness.OnSharedInstance;
import dev.slotgate.e2e.harness.Owner;
import dev.slotgate.e2e.harness.Scenario;
import dev.slotgate.e2e.harness.Site;
import dev.slotgate.e2e.harness.Tree;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Each run has several real faults at once, which also shows that none hides another. */
@OnSharedInstance
class DoctorTest {
    @AutoClose
    private final Site site = new Site();

    @Test
    @NeedsRoot
    void runsACommandAsEachAccountOfTheRunningInstance(Scenario scenario) {
        // Its exit code depends on what other tests have left on the site.
        Exited doctor = scenario.instance().cli("doctor", "--json").run();

        assertThat(messages(doctor, "OK"))
                .contains(
                        "account: slot08 ran a command as uid 61008",
                        "account: slot09 ran a command as uid 61009",
                        "account: app ran a command as uid 61000")
                .anyMatch(message -> message.startsWith("broker: answers"));
    }

    @Test
    @NeedsRoot
    void fixesForFoldersWorkAndDoctorItselfChangesNothing() {
        Tree.set(site.workspace(), Owner.STRANGER, "0700");
        Tree.set(site.slotRoot(), Owner.SERVICE, "0777");
        Tree.folder(site.root().resolve("secrets"), Owner.ROOT, "0755");
        Tree.file(
                Tree.folder(site.root().resolve("secrets/alice"), Owner.ROOT, "0755")
                        .resolve("it's"),
                Owner.ROOT,
                "0644",
                "x");
        var before = Tree.snapshot(site.root());

        Exited sick = doctor().run().expect(1);

        assertThat(Tree.snapshot(site.root())).isEqualTo(before);
        assertFaults(
                sick,
                "should belong to the service account",
                "slot08, slot09, app cannot pass",
                "can replace what it holds",
                "can read");
        for (JsonNode fault : findings(sick, "FAULT")) {
            if (!fault.get("check").asText().equals("account")) {
                Command.of("sh", "-c", fault.get("fix").asText()).run().orFail();
            }
        }
        doctor().run().orFail();
    }

    @Test
    @NeedsRoot
    void namesAHostsUidAnUncleanSlotANoexecStateAndForbiddenPtrace() throws IOException {
        Files.writeString(site.policyFile(), Files.readString(site.policyFile()).replace("61009", "1"));
        Files.writeString(
                Files.createDirectories(site.home().resolve("launcher/slots")).resolve("slot08"), "carol");
        Files.writeString(
                Files.createDirectories(site.slotRoot().resolve("home/slot08")).resolve("diary"), "x");
        String noexec = "mount --bind \"$0\" \"$0\" && mount -o remount,bind,noexec \"$0\" && exec \"$@\"";

        Exited doctor = doctor().under(failSyscall(), "ptrace", "EPERM")
                .under("unshare", "--mount", "--propagation", "private", "sh", "-c", noexec, site.home())
                .run()
                .expect(1);

        assertFaults(
                doctor,
                "slot09 has uid 1,",
                "slot09 has gid 1,",
                "SLOT_NOT_CLEAN",
                "noexec",
                "ptrace: only launches with trace: off");
    }

    @Test
    void namesABrokenPolicyMissingLandlockAndAWrongPassword(Scenario scenario) throws IOException {
        site.writePolicy("appAcount: allow");
        String settings = Files.readString(scenario.site().home().resolve("client.properties"));
        Tree.file(
                Tree.folder(site.home(), Owner.CALLER, "0700").resolve("client.properties"),
                Owner.CALLER,
                "0600",
                settings.replace("password=\"", "password=\"x"));

        Exited doctor = doctor().under(failSyscall(), "landlock_create_ruleset", "ENOSYS")
                .run()
                .expect(1);

        assertFaults(
                doctor,
                "appAcount",
                "Landlock is not available: ENOSYS",
                "SANDBOX_UNAVAILABLE",
                "broker: the login failed");
    }

    @Test
    void slotsNeedRootAndAWorkspaceUnderTmpIsOnlyAWarning() {
        try (Site underTmp = new Site(Tree.temporaryIn(Path.of("/tmp")))) {
            Command doctor = Checkout.slotgate(underTmp.home(), "doctor", "--json", "--policy", underTmp.policyFile());
            Exited exited =
                    (Owner.isRoot() ? doctor.as(Owner.SERVICE) : doctor).run().expect(1);

            assertFaults(exited, "slot08 (uid 61008) needs root");
            assertThat(messages(exited, "WARNING")).anyMatch(message -> message.contains("is under /tmp"));
            assertThat(messages(exited, "OK")).anyMatch(message -> message.contains("app ran a command"));
        }
    }

    @Test
    void worksWithNoPolicyAndNoInstance() {
        Exited doctor = Checkout.slotgate(site.home(), "doctor").run().orFail();

        assertThat(doctor.stdout()).contains("there is no policy", "a command ran under the tracer", "0 faults");
        assertThat(site.home()).doesNotExist();
    }

    private Command doctor() {
        return Checkout.slotgate(site.home(), "doctor", "--json", "--policy", site.policyFile());
    }

    private Path failSyscall() {
        Path program = site.root().resolve("fail-syscall");
        Command.of("gcc", "-o", program, Checkout.ROOT.resolve("libs/sandbox/src/test/c/fail-syscall.c"))
                .run()
                .orFail();
        return program;
    }

    private static void assertFaults(Exited doctor, String... causes) {
        assertThat(String.join("\n", messages(doctor, "FAULT"))).contains(causes);
    }

    private static List<String> messages(Exited doctor, String level) {
        return findings(doctor, level).stream()
                .map(finding -> finding.get("check").asText() + ": "
                        + finding.get("message").asText())
                .toList();
    }

    private static List<JsonNode> findings(Exited doctor, String level) {
        return doctor.jsonLines().stream()
                .filter(finding -> finding.get("level").asText().equals(level))
                .toList();
    }
}
