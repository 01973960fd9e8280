/** Makes write grants writable without changing the owner or group of anything that exists. */
@NullMarked
package dev.slotgate.hostfs.preparation;

import org.jspecify.annotations.NullMarked;
