/** Reads a launch's secrets, and masks them in what it prints. */
@NullMarked
package dev.slotgate.sandbox.secrets;

import org.jspecify.annotations.NullMarked;
