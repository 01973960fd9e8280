/** Whether a request is well formed, whatever the policy. */
@NullMarked
package dev.slotgate.policy.format;

import org.jspecify.annotations.NullMarked;
