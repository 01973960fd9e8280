/** Browser scopes: their leases, their folders and the host's capacity. */
@NullMarked
package dev.slotgate.artifact.scopes;

import org.jspecify.annotations.NullMarked;
