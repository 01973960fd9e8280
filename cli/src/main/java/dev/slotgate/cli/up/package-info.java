/** The up command, whose work the standalone module does. */
@NullMarked
package dev.slotgate.cli.up;

import org.jspecify.annotations.NullMarked;
