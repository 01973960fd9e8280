/** Decides whether bytes are one whole image, within limits on memory and time. */
@NullMarked
package dev.slotgate.images;

import org.jspecify.annotations.NullMarked;
