/** The hosts command. */
@NullMarked
package dev.slotgate.cli.hosts;

import org.jspecify.annotations.NullMarked;
