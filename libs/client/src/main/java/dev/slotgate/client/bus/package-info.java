/** Slotgate's topics on a Kafka cluster: connecting, creating them and sharing schemas. */
@NullMarked
package dev.slotgate.client.bus;

import org.jspecify.annotations.NullMarked;
