/** A real Kafka broker inside this JVM. */
@NullMarked
package dev.slotgate.standalone.broker;

import org.jspecify.annotations.NullMarked;
