/** The host's durable memory of which ids have run, and of what it still has to tell the broker. */
@NullMarked
package dev.slotgate.hostagent.ledger;

import org.jspecify.annotations.NullMarked;
