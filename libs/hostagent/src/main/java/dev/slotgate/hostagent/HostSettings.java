package dev.slotgate.hostagent;

import java.nio.file.Path;
import org.eclipse.microprofile.config.Config;

/**
 * What a host service is told about its host.
 *
 * @param service {@code launcher} or {@code artifact}
 * @param host this host's name in the policy
 * @param trustedKeys the folder of admission's public keys
 * @param state the service's own folder, which holds its ledger
 */
public record HostSettings(String service, String host, Path trustedKeys, Path state) {

    /** Reads the settings of the service named {@code launcher} or {@code artifact}. */
    public static HostSettings of(Config config, String service) {
        return new HostSettings(
                service,
                config.getOptionalValue("slotgate.host", String.class).orElse("local"),
                config.getValue("slotgate.trusted-keys", Path.class).toAbsolutePath(),
                config.getValue("slotgate." + service + ".state", Path.class).toAbsolutePath());
    }
}
