/** The folders that every host service must treat alike. */
@NullMarked
package dev.slotgate.hostagent.folders;

import org.jspecify.annotations.NullMarked;
