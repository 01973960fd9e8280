/** The folders that Slotgate keeps for itself and for each owner. */
@NullMarked
package dev.slotgate.hostfs.folders;

import org.jspecify.annotations.NullMarked;
