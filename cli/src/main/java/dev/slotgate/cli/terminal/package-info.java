/** The commands that reach running launches through the launcher's socket, with no broker. */
@NullMarked
package dev.slotgate.cli.terminal;

import org.jspecify.annotations.NullMarked;
