package dev.slotgate.standalone;

import dev.slotgate.cli.doctor.Checkup;
import dev.slotgate.client.hosts.Finding;
import dev.slotgate.launcher.doctor.Doctor;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** {@code slotgate doctor}: joins the command to the launcher's checks, as neither may depend on the other. */
public final class LauncherCheckup implements Checkup {
    @Override
    public void examine(
            @Nullable Path policy,
            Path launcherState,
            Optional<Path> egress,
            List<Path> credentials,
            Consumer<Finding> report)
            throws IOException, InterruptedException {
        new Doctor(launcherState, egress, credentials, report).examine(policy);
    }
}
