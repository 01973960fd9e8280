/** Plans a step's root: its mounts, and its Landlock rules. */
@NullMarked
package dev.slotgate.sandbox.mounts;

import org.jspecify.annotations.NullMarked;
