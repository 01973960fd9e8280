/** What the service remembers across a restart, beside its ledger. */
@NullMarked
package dev.slotgate.artifact.state;

import org.jspecify.annotations.NullMarked;
