/** The doctor command. */
@NullMarked
package dev.slotgate.cli.doctor;

import org.jspecify.annotations.NullMarked;
