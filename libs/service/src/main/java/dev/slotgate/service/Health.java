package dev.slotgate.service;

import java.util.Optional;
import org.eclipse.microprofile.health.HealthCheckResponse;

/** How a service reports on one of its parts. */
public final class Health {
    private Health() {}

    /** Down if there is a fault, with that as the cause. */
    public static HealthCheckResponse of(String name, Optional<String> fault) {
        return fault.map(cause -> HealthCheckResponse.named(name)
                        .withData("cause", cause)
                        .down()
                        .build())
                .orElseGet(() -> HealthCheckResponse.up(name));
    }
}
