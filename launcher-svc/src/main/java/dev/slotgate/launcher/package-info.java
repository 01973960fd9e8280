/** The launcher's edge, and the table of what it does with each kind of request. */
@NullMarked
package dev.slotgate.launcher;

import org.jspecify.annotations.NullMarked;
