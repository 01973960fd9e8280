package dev.slotgate.admission;

import io.smallrye.config.ConfigMapping;
import java.nio.file.Path;

/** What admission-svc is told, besides its policy. */
@ConfigMapping(prefix = "slotgate.admission")
public interface AdmissionSettings {
    /** An Ed25519 private key in PEM. */
    Path signingKey();
}
