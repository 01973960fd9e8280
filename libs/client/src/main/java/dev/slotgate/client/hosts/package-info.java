/** How the hosts are: their heartbeats, and the findings of a self-test. */
@NullMarked
package dev.slotgate.client.hosts;

import org.jspecify.annotations.NullMarked;
