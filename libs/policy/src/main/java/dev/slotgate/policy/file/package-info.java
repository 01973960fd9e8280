/** Reading YAML into typed values, with a line number for every fault. */
@NullMarked
package dev.slotgate.policy.file;

import org.jspecify.annotations.NullMarked;
