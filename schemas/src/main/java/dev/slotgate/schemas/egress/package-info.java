/** Destinations on the network, and what the launcher and egress-svc say to each other. */
@NullMarked
package dev.slotgate.schemas.egress;

import org.jspecify.annotations.NullMarked;
