/** Keeps a step's stdout and stderr for its result. */
@NullMarked
package dev.slotgate.sandbox.streams;

import org.jspecify.annotations.NullMarked;
