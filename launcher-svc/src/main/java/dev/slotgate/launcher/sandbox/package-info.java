/** Confines a step: decides what it sees, and has the native helper enforce that. */
@NullMarked
package dev.slotgate.launcher.sandbox;

import org.jspecify.annotations.NullMarked;
