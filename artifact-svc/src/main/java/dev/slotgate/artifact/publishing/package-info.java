/** Carries a staged image to its destination, whole or not at all. */
@NullMarked
package dev.slotgate.artifact.publishing;

import org.jspecify.annotations.NullMarked;
