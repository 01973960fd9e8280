/** Checks and reads the files that a step promised to write. */
@NullMarked
package dev.slotgate.launcher.outputs;

import org.jspecify.annotations.NullMarked;
