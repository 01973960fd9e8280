/** The send command, and the reader of request files. */
@NullMarked
package dev.slotgate.cli.send;

import org.jspecify.annotations.NullMarked;
