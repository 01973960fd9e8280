/** Kafka records on their way into and out of a service. */
@NullMarked
package dev.slotgate.service.records;

import org.jspecify.annotations.NullMarked;
