/** A failed system call, as the tracer reports it. */
@NullMarked
package dev.slotgate.sandbox.calls;

import org.jspecify.annotations.NullMarked;
