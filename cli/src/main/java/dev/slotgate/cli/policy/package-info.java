/** The policy commands. */
@NullMarked
package dev.slotgate.cli.policy;

import org.jspecify.annotations.NullMarked;
