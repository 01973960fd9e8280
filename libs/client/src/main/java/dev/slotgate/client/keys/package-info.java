/** The files and ids of the keys that sign decisions. */
@NullMarked
package dev.slotgate.client.keys;

import org.jspecify.annotations.NullMarked;
