package dev.slotgate.launcher.launching;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.slotgate.events.Approved;
import dev.slotgate.events.Limits;
import dev.slotgate.events.Request;
import dev.slotgate.hostagent.Job;
import dev.slotgate.hostagent.folders.OwnFolders;
import dev.slotgate.hostfs.CheckedPath;
import dev.slotgate.hostfs.UnixAccount;
import dev.slotgate.launcher.sandbox.Step;
import dev.slotgate.launcher.sandbox.StepLimits;
import dev.slotgate.launcher.sandbox.View;
import dev.slotgate.launcher.secrets.Secrets;
import dev.slotgate.launcher.workspace.OpenGrants;
import dev.slotgate.policy.LaunchSettings;
import dev.slotgate.schemas.AbsolutePath;
import dev.slotgate.schemas.Network;
import dev.slotgate.schemas.RefusedException;
import dev.slotgate.schemas.TraceMode;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns an approved launch and its opened grants into what the sandbox runs. */
public final class Steps {
    private static final long DEFAULT_PROCESSES = 2048;
    private static final long DEFAULT_TMP_BYTES = 1L << 30;
    private static final long UNLIMITED = 0;

    private final OwnFolders ownFolders;

    /** No step sees {@code ownFolders}, which hold Slotgate's keys and state. */
    public Steps(OwnFolders ownFolders) {
        this.ownFolders = ownFolders;
    }

    void requireOutsideOwnFolders(Approved approved) throws RefusedException {
        ownFolders.requireOutside(approved.getRead());
        ownFolders.requireOutside(approved.getWrite());
    }

    Step of(Job job, OpenGrants grants, Secrets secrets) {
        Request request = job.request();
        AbsolutePath home = grants.home().orElse(Step.PRIVATE_HOME);
        return new Step(
                UnixAccount.of(job.approved().getAccount()),
                request.getCommand(),
                Environment.of(job, grants, home, secrets),
                home,
                requireNonNullElse(request.getStdin(), "").getBytes(UTF_8),
                LaunchSettings.of(request).network() == Network.HOST,
                limits(requireNonNullElse(request.getLimits(), new Limits())),
                view(grants, grants.visible(), grants.cwd()),
                LaunchSettings.of(request).trace());
    }

    /** The same sandbox for {@code explain}. It enters neither HOME nor cwd, which may not have been prepared yet. */
    Step question(Job job, OpenGrants grants) {
        List<CheckedPath> visible = Stream.concat(grants.visible().stream(), Stream.ofNullable(grants.cwd()))
                .toList();
        return new Step(
                grants.account(),
                List.of(),
                Map.of(),
                Step.PRIVATE_HOME,
                new byte[0],
                false,
                StepLimits.NONE,
                view(grants, visible, null),
                TraceMode.FULL);
    }

    private View view(OpenGrants grants, List<CheckedPath> visible, @Nullable CheckedPath cwd) {
        return new View(
                visible,
                Stream.concat(grants.hidden().stream(), ownFolders.paths().stream())
                        .toList(),
                grants.read(),
                grants.write(),
                grants.blocked(),
                grants.readOnly(),
                grants.absent(),
                cwd);
    }

    private static StepLimits limits(Limits asked) {
        return new StepLimits(
                requireNonNullElse(asked.getProcesses(), DEFAULT_PROCESSES),
                requireNonNullElse(asked.getFileBytes(), UNLIMITED),
                requireNonNullElse(asked.getCpuSeconds(), UNLIMITED),
                requireNonNullElse(asked.getTmpBytes(), DEFAULT_TMP_BYTES));
    }
}
