/** Opens and prepares a request's paths on this host. */
@NullMarked
package dev.slotgate.sandbox.grants;

import org.jspecify.annotations.NullMarked;
