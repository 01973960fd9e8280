package dev.slotgate.audit;

import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import java.nio.file.Path;
import java.time.Duration;

/** What audit-svc is told. */
@ConfigMapping(prefix = "slotgate.audit")
public interface AuditSettings {
    /** The folder of its store. */
    Path state();

    Path tokenFile();

    /** How long the store keeps a denial, and a request after its last event. */
    @WithDefault("90d")
    Duration retention();
}
