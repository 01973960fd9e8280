/** Reads requests from JSON and YAML as people write them, for {@code send} and for the gateway. */
@NullMarked
package dev.slotgate.policy.reading;

import org.jspecify.annotations.NullMarked;
