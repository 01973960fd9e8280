/** HTTP in, Kafka out. It keeps nothing but open calls: a resend is safe, so any instance can answer any caller. */
@NullMarked
package dev.slotgate.gateway;

import org.jspecify.annotations.NullMarked;
