/** The prepare command. */
@NullMarked
package dev.slotgate.cli.prepare;

import org.jspecify.annotations.NullMarked;
