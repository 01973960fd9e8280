/** Has the JVM load and compile a launch's code before "ready", so that the first request does not wait for that. */
@NullMarked
package dev.slotgate.standalone.warmup;

import org.jspecify.annotations.NullMarked;
