/** {@code run} with no instance: the rules and the sandbox, in this process. */
@NullMarked
package dev.slotgate.cli.personal;

import org.jspecify.annotations.NullMarked;
