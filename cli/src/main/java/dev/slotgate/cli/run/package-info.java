/** The run command: one launch that behaves like the command itself. */
@NullMarked
package dev.slotgate.cli.run;

import org.jspecify.annotations.NullMarked;
