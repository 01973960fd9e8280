/** An owner's secrets: read for one step, and kept out of all that the step leaves in events. */
@NullMarked
package dev.slotgate.launcher.secrets;

import org.jspecify.annotations.NullMarked;
