/** Finds why a call failed, and words the fix. */
@NullMarked
package dev.slotgate.sandbox.denials;

import org.jspecify.annotations.NullMarked;
