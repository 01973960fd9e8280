/** Whether a request is well formed, whatever the policy. */
@NullMarked
package dev.slotgate.policy.shape;

import org.jspecify.annotations.NullMarked;
