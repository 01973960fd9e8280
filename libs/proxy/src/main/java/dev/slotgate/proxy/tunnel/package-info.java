/** Passes bytes on as they are, and sees that a step asks for no other host than the one that it connected to. */
@NullMarked
package dev.slotgate.proxy.tunnel;

import org.jspecify.annotations.NullMarked;
