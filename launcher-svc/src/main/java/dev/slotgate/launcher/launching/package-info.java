/** One launch from approval to result. */
@NullMarked
package dev.slotgate.launcher.launching;

import org.jspecify.annotations.NullMarked;
