package dev.slotgate.gateway;

import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import java.nio.file.Path;

/** The gateway's tokens, and what each may use of one instance. */
@ConfigMapping(prefix = "slotgate.gateway")
public interface GatewaySettings {
    /** The folder that {@code slotgate gateway add} writes. */
    Path tokens();

    /** Streams, and calls that wait for a result. */
    @WithDefault("512")
    int maxOpenCalls();

    @WithDefault("100")
    int callsPerSecond();

    /** How many calls a token that has rested may make at once. */
    @WithDefault("600")
    int burst();
}
