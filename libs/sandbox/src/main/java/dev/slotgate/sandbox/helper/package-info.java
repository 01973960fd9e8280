/** Starts steps through the native helper, and speaks its protocol. */
@NullMarked
package dev.slotgate.sandbox.helper;

import org.jspecify.annotations.NullMarked;
