/** Sends steps' output to Kafka while they run. */
@NullMarked
package dev.slotgate.launcher.live;

import org.jspecify.annotations.NullMarked;
