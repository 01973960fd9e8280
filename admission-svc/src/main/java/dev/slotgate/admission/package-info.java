/** Turns each request into one signed decision, without touching any host's files. */
@NullMarked
package dev.slotgate.admission;

import org.jspecify.annotations.NullMarked;
