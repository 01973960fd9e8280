/** The launcher's local socket, through which its owner lists launches and reaches their terminals. */
@NullMarked
package dev.slotgate.client.terminal;

import org.jspecify.annotations.NullMarked;
