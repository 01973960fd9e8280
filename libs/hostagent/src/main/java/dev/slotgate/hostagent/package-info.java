/** What stands between a host's decisions topic and the service that acts on them. */
@NullMarked
package dev.slotgate.hostagent;

import org.jspecify.annotations.NullMarked;
