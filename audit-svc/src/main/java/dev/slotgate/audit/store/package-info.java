/** The audit topic projected into SQLite, and the searches over it. */
@NullMarked
package dev.slotgate.audit.store;

import org.jspecify.annotations.NullMarked;
