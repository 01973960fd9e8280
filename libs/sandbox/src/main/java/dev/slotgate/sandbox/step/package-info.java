/** What a step is, and what is heard of it. */
@NullMarked
package dev.slotgate.sandbox.step;

import org.jspecify.annotations.NullMarked;
