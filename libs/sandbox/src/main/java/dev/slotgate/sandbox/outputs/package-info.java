/** Checks the files that a step has declared as its outputs. */
@NullMarked
package dev.slotgate.sandbox.outputs;

import org.jspecify.annotations.NullMarked;
