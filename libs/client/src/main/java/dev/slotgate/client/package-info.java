/** What an orchestrator or a relay calls. */
@NullMarked
package dev.slotgate.client;

import org.jspecify.annotations.NullMarked;
