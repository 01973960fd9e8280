/** The socket between the launcher's terminals and the command. */
@NullMarked
package dev.slotgate.terminal;

import org.jspecify.annotations.NullMarked;
