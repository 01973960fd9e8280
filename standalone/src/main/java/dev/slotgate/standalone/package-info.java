/** A broker and all services in one process. */
@NullMarked
package dev.slotgate.standalone;

import org.jspecify.annotations.NullMarked;
