package dev.slotgate.launcher.doctor;

import static java.util.Objects.requireNonNull;

import dev.slotgate.client.hosts.Finding;
import dev.slotgate.hostfs.Credentials;
import dev.slotgate.hostfs.Landlock;
import dev.slotgate.hostfs.UnixAccount;
import dev.slotgate.sandbox.helper.SelfTest;
import dev.slotgate.sandbox.mounts.View;
import dev.slotgate.schemas.RefusedException;
import dev.slotgate.schemas.TraceMode;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Tries the sandbox's layers on this kernel. A setting is blamed only for something that really failed. */
final class Kernel {
    private static final String LANDLOCK = "landlock";
    private static final long NOBODY = 65534;

    private final SelfTest trial;
    private final Sysctls sysctls;
    private final Consumer<Finding> report;
    private final UnixAccount self = Credentials.process();
    private final boolean root = self.uid() == 0;
    private final UnixAccount probe =
            new UnixAccount("probe", root ? NOBODY : self.uid(), root ? NOBODY : self.gid(), List.of());
    private Optional<TraceMode> workingTrace = Optional.empty();

    Kernel(SelfTest trial, Sysctls sysctls, Consumer<Finding> report) {
        this.trial = trial;
        this.sysctls = sysctls;
        this.report = report;
    }

    void examine() throws InterruptedException {
        report.accept(landlock());
        trySandbox();
        if (workingTrace.isPresent()) {
            tryTracer();
        }
    }

    /** The fullest mode in which a command ran; empty if none did. */
    Optional<TraceMode> workingTrace() {
        return workingTrace;
    }

    private static Finding landlock() {
        try {
            return landlock(Landlock.abi());
        } catch (IOException e) {
            return Finding.fault(
                    LANDLOCK,
                    "Landlock is not available: " + e.getMessage(),
                    "EOPNOTSUPP".equals(e.getMessage())
                            ? "add landlock to the list in /sys/kernel/security/lsm, boot with that list as lsm="
                            : "use Linux 5.19 or later with CONFIG_SECURITY_LANDLOCK, and allow the landlock system calls in any seccomp profile around the launcher");
        }
    }

    static Finding landlock(int abi) {
        String found = "Landlock ABI " + abi;
        if (abi < 2) {
            return Finding.fault(LANDLOCK, found + " is too old: steps need ABI 2", "use Linux 5.19 or later");
        }
        return Finding.ok(LANDLOCK, abi >= 9 ? found : found + ", so each step's PID 1 makes its connections for it");
    }

    private void trySandbox() throws InterruptedException {
        List<Finding> restrictions = sysctls.againstUserNamespaces(root);
        try {
            boolean countedAlone = trial.run(probe, View.EMPTY, TraceMode.OFF).isCountedAlone();
            workingTrace = Optional.of(TraceMode.OFF);
            report.accept(Finding.ok(
                    "sandbox",
                    "a command ran under every layer, " + (root ? "set up by root" : "in a user namespace")));
            if (!countedAlone) {
                report.accept(Finding.warning(
                        Sysctls.USER_NAMESPACES,
                        "a step gets no user namespace, so limits.processes counts all of its account's processes",
                        restrictions.isEmpty()
                                ? "allow user namespaces in the container or unit around the launcher"
                                : requireNonNull(restrictions.get(0).fix())));
            }
        } catch (RefusedException e) {
            report.accept(Finding.fault("sandbox", e.refusal()));
            if (!root) {
                restrictions.forEach(report);
            }
        }
    }

    private void tryTracer() throws InterruptedException {
        try {
            trial.run(probe, View.EMPTY, TraceMode.FULL);
            workingTrace = Optional.of(TraceMode.FULL);
            report.accept(Finding.ok("ptrace", "a command ran under the tracer"));
        } catch (RefusedException e) {
            report.accept(Finding.fault(
                    "ptrace",
                    "only launches with trace: off can run: " + e.refusal().message(),
                    sysctls.ptraceFix(root)));
        }
    }
}
