package dev.slotgate.audit.store;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** As much of a denial as a chart needs. It is read without decoding the denial. */
public record Sighting(Instant time, String code, @Nullable String resolvedPath) {}
