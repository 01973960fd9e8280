/** Decides whether bytes are one whole image, by decoding them within a memory budget. */
@NullMarked
package dev.slotgate.images;

import org.jspecify.annotations.NullMarked;
