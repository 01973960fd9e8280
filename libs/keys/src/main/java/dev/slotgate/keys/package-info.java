/** Key files, and the console's sign-in passes. */
@NullMarked
package dev.slotgate.keys;

import org.jspecify.annotations.NullMarked;
