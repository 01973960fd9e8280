/** What a step writes to stdout and stderr, as its result and slotgate.output carry it. */
@NullMarked
package dev.slotgate.launcher.output;

import org.jspecify.annotations.NullMarked;
