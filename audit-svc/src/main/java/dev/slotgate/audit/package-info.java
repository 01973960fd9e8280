/** The audit service: its settings, start-up and health. */
@NullMarked
package dev.slotgate.audit;

import org.jspecify.annotations.NullMarked;
