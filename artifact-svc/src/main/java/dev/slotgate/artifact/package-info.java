/** The host service that keeps browser scopes and publishes their screenshots. */
@NullMarked
package dev.slotgate.artifact;

import org.jspecify.annotations.NullMarked;
