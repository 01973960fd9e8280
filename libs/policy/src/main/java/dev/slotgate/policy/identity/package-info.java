/** Whose a request is, and which account carries it out. */
@NullMarked
package dev.slotgate.policy.identity;

import org.jspecify.annotations.NullMarked;
