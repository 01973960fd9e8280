package dev.slotgate.launcher.sandbox;

import dev.slotgate.schemas.AbsolutePath;
import dev.slotgate.schemas.Access;

/** What the confined process asks of the kernel in place of running a command. */
record Question(AbsolutePath path, Access access) {}
