package dev.slotgate.schemas;

import java.util.Objects;

/** Slotgate's version, which all its modules share. */
public final class Version {
    /** From the jar's manifest, so "unpackaged" for classes that are not in one. */
    public static final String CURRENT =
            Objects.requireNonNullElse(Version.class.getPackage().getImplementationVersion(), "unpackaged");

    private Version() {}
}
