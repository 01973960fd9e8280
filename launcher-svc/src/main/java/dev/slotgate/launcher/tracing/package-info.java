/** Turns the calls that failed in a step into denials, each with its cause and a fix. */
@NullMarked
package dev.slotgate.launcher.tracing;

import org.jspecify.annotations.NullMarked;
