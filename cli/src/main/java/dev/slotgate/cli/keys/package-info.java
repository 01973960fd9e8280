/** The commands for the console's token and for signing keys. */
@NullMarked
package dev.slotgate.cli.keys;

import org.jspecify.annotations.NullMarked;
