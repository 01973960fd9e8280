/** Running launches and their terminals, and the socket through which the launcher's owner reaches them. */
@NullMarked
package dev.slotgate.launcher.terminals;

import org.jspecify.annotations.NullMarked;
