/** Whose a path is and whether it may be granted, judged by its name alone. */
@NullMarked
package dev.slotgate.policy.paths;

import org.jspecify.annotations.NullMarked;
