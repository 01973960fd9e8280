/** Who may call: the bearer token, and the passes that sign a browser in. */
@NullMarked
package dev.slotgate.audit.access;

import org.jspecify.annotations.NullMarked;
