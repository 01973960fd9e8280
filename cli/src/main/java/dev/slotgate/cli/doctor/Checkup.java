package dev.slotgate.cli.doctor;

import dev.slotgate.client.hosts.Finding;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Tests this host. It is found as a service, so that the other commands need not load the sandbox. */
public interface Checkup {
    /**
     * Reports each finding as it is made, and changes nothing.
     *
     * @param credentials files that no other account should be able to read, and that need not exist
     */
    void examine(
            @Nullable Path policy,
            Path launcherState,
            Optional<Path> egress,
            List<Path> credentials,
            Consumer<Finding> report)
            throws IOException, InterruptedException;
}
