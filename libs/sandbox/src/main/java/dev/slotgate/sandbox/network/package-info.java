/** A step's names and its way out: the resolver, the client of egress-svc, and whom the step trusts. */
@NullMarked
package dev.slotgate.sandbox.network;

import org.jspecify.annotations.NullMarked;
