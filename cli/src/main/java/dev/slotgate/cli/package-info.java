/** The slotgate command, and what its subcommands share. */
@NullMarked
package dev.slotgate.cli;

import org.jspecify.annotations.NullMarked;
