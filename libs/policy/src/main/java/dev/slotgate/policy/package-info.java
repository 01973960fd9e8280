/** The policy, and the pure rules that decide a request under it. */
@NullMarked
package dev.slotgate.policy;

import org.jspecify.annotations.NullMarked;
