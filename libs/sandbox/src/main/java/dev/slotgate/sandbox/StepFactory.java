package dev.slotgate.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.slotgate.events.Approved;
import dev.slotgate.events.Request;
import dev.slotgate.hostfs.CheckedPath;
import dev.slotgate.hostfs.UnixAccount;
import dev.slotgate.hostfs.folders.OwnFolders;
import dev.slotgate.policy.LaunchSettings;
import dev.slotgate.sandbox.grants.OpenGrants;
import dev.slotgate.sandbox.mounts.HostPaths;
import dev.slotgate.sandbox.mounts.View;
import dev.slotgate.sandbox.secrets.Secrets;
import dev.slotgate.sandbox.step.EgressSetup;
import dev.slotgate.sandbox.step.Step;
import dev.slotgate.sandbox.step.StepLimits;
import dev.slotgate.schemas.AbsolutePath;
import dev.slotgate.schemas.Code;
import dev.slotgate.schemas.Network;
import dev.slotgate.schemas.Refusal;
import dev.slotgate.schemas.RefusedException;
import dev.slotgate.schemas.TraceMode;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns an approved launch and its opened grants into what the sandbox runs. */
public final class StepFactory {
    private final OwnFolders ownFolders;

    /** No step sees {@code ownFolders}, which hold Slotgate's keys and state. */
    public StepFactory(OwnFolders ownFolders) {
        this.ownFolders = ownFolders;
    }

    void requireOutsideOwnFolders(Approved approved) throws RefusedException {
        ownFolders.requireOutside(approved.getRead());
        ownFolders.requireOutside(approved.getWrite());
    }

    Step of(ApprovedLaunch launch, OpenGrants grants, Secrets secrets, EgressSetup egress) throws RefusedException {
        Request request = launch.request();
        AbsolutePath home = grants.home().orElse(Step.PRIVATE_HOME);
        return new Step(
                UnixAccount.of(launch.approved().getAccount()),
                request.getCommand(),
                Environment.of(launch, grants, home, secrets, egress),
                home,
                requireNonNullElse(request.getStdin(), "").getBytes(UTF_8),
                LaunchSettings.of(request).network() == Network.HOST,
                StepLimits.of(launch.limits()),
                view(grants, visible(launch, grants), grants.cwd()),
                LaunchSettings.of(request).trace(),
                launch.extras().gitSettings(),
                egress,
                launch.extras().links(),
                launch.policy().slot(grants.account().name()).isPresent()
                        ? OptionalLong.of(launch.policy().service().uid())
                        : OptionalLong.empty());
    }

    /** The same sandbox for {@code explain}. It enters neither HOME nor cwd, which may not have been prepared yet. */
    Step forProbe(ApprovedLaunch launch, OpenGrants grants) {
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

    private static List<CheckedPath> visible(ApprovedLaunch launch, OpenGrants grants) throws RefusedException {
        List<CheckedPath> visible = new ArrayList<>(grants.visible());
        for (AbsolutePath folder : launch.extras().visible()) {
            try {
                HostPaths.find(folder).ifPresent(visible::add);
            } catch (IOException e) {
                throw Refusal.of(Code.PREPARE_FAILED, String.valueOf(e.getMessage()), "let the launcher read it")
                        .exception();
            }
        }
        return visible;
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
}
