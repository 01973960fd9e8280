/** Runs one approved step. Start at {@link dev.slotgate.sandbox.StepRunner}. */
@NullMarked
package dev.slotgate.sandbox;

import org.jspecify.annotations.NullMarked;
