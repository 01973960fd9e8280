/** Finding the running instance, or starting a temporary one. */
@NullMarked
package dev.slotgate.cli.instance;

import org.jspecify.annotations.NullMarked;
