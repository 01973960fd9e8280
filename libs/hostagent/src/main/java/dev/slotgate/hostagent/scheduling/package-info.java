/** Who runs next, when a host has more work than room. */
@NullMarked
package dev.slotgate.hostagent.scheduling;

import org.jspecify.annotations.NullMarked;
