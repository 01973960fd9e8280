package dev.slotgate.launcher.doctor;

import dev.slotgate.client.hosts.Finding;
import dev.slotgate.hostfs.Mount;
import dev.slotgate.launcher.LauncherSettings;
import dev.slotgate.launcher.SlotHolders;
import dev.slotgate.policy.Policy;
import dev.slotgate.policy.PolicyException;
import dev.slotgate.policy.PolicyFile;
import dev.slotgate.policy.Slot;
import dev.slotgate.sandbox.helper.Sandbox;
import dev.slotgate.sandbox.helper.ScratchFolder;
import dev.slotgate.sandbox.helper.SelfTest;
import dev.slotgate.sandbox.limits.StepCgroups;
import dev.slotgate.schemas.RefusedException;
import dev.slotgate.schemas.Shell;
import io.smallrye.config.SmallRyeConfigBuilder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Tests whether a launcher with this process's privileges would work. One fault does not hide the others. */
public final class Doctor {
    private final Path state;
    private final Optional<Path> egress;
    private final List<Path> credentials;
    private final Consumer<Finding> report;

    /** Neither the launcher's {@code state} folder nor the files in {@code credentials} need exist. */
    public Doctor(Path state, Optional<Path> egress, List<Path> credentials, Consumer<Finding> report) {
        this.state = state;
        this.egress = egress;
        this.credentials = List.copyOf(credentials);
        this.report = report;
    }

    /** Without a usable policy, only what does not depend on one is tested. */
    public void examine(@Nullable Path policyFile) throws IOException, InterruptedException {
        try (ScratchFolder scratch = ScratchFolder.create(state);
                Sandbox sandbox = Sandbox.in(
                        scratch.folder(), StepCgroups.claim(settings().reservedMemory()))) {
            Optional<Policy> policy = read(policyFile);
            checkState();
            Privacy.ofCredentials(credentials).forEach(report);
            SelfTest trial = new SelfTest(sandbox);
            Kernel kernel = new Kernel(trial, new Sysctls(Path.of("/proc/sys")), report);
            kernel.examine();
            report.accept(LimitsCheck.examine(sandbox.cgroups(), policy));
            if (policy.isPresent()) {
                examine(policy.get(), trial, kernel);
            }
        }
    }

    private static LauncherSettings settings() {
        return new SmallRyeConfigBuilder()
                .addSystemSources()
                .withMapping(LauncherSettings.class)
                .withValidateUnknown(false)
                .build()
                .getConfigMapping(LauncherSettings.class);
    }

    private void examine(Policy policy, SelfTest trial, Kernel kernel) throws InterruptedException {
        new Roots(policy).examine().forEach(report);
        FolderGroups.examine(policy).forEach(report);
        Privacy.ofSecrets(policy).forEach(report);
        EgressCheck.examine(policy, egress).forEach(report);
        HostAccounts.examine(policy).forEach(report);
        policy.slots().forEach(slot -> checkHandover(policy, slot));
        new Accounts(policy, trial, report).examine(kernel.workingTrace());
    }

    private Optional<Policy> read(@Nullable Path file) {
        if (file == null) {
            report.accept(Finding.warning(
                    "policy", "there is no policy, so no folder or slot is checked", "name one with --policy FILE"));
            return Optional.empty();
        }
        try {
            Policy policy = PolicyFile.read(file);
            report.accept(Finding.ok("policy", file + " is valid"));
            return Optional.of(policy);
        } catch (PolicyException e) {
            e.getMessage()
                    .lines()
                    .forEach(problem -> report.accept(Finding.fault(
                            "policy",
                            problem,
                            "correct it, and try it with: slotgate policy check " + Shell.quote(file.toString()))));
            return Optional.empty();
        }
    }

    private void checkState() throws IOException {
        Path existing = Roots.nearestExisting(state);
        Optional<Mount> mount = Mount.noexecHolding(existing);
        if (mount.isPresent()) {
            report.accept(Finding.fault(
                    "state",
                    state + " is on a noexec mount, so the sandbox helper cannot run from it",
                    "keep the state elsewhere, or: mount -o remount,bind,exec "
                            + Shell.quote(mount.get().point().toString())));
        } else if (!Files.isDirectory(existing) || !Files.isWritable(existing)) {
            report.accept(Finding.fault(
                    "state",
                    "the launcher cannot keep its state in " + state + ", as " + existing
                            + " is not a folder that it can write",
                    "run doctor as the launcher's account, or set SLOTGATE_HOME to a folder of your own"));
        } else {
            report.accept(Finding.ok("state", state + " can hold the ledger and the sandbox helper"));
        }
    }

    private void checkHandover(Policy policy, Slot slot) {
        Path holders = state.resolve(SlotHolders.FOLDER);
        try {
            if (Files.isDirectory(holders)) {
                new SlotHolders(holders).check(policy, slot);
            }
        } catch (RefusedException e) {
            report.accept(Finding.fault("handover", e.refusal()));
        } catch (IOException e) {
            report.accept(Finding.fault(
                    "handover", "cannot tell whose files " + slot.name() + " holds: " + e, "run doctor as root"));
        }
    }
}
