/** Keeps the store level with the audit topic. */
@NullMarked
package dev.slotgate.audit.feed;

import org.jspecify.annotations.NullMarked;
