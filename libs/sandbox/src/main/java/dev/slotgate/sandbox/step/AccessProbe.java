package dev.slotgate.sandbox.step;

import dev.slotgate.schemas.AbsolutePath;
import dev.slotgate.schemas.Access;

/** What the confined process asks of the kernel in place of running a command. */
public record AccessProbe(AbsolutePath path, Access access) {}
