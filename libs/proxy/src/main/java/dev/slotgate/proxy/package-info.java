/** Serves the sockets that steps connect to. All of one step's work is on one event loop, so nothing here takes a lock. */
@NullMarked
package dev.slotgate.proxy;

import org.jspecify.annotations.NullMarked;
