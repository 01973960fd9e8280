/** The state folder of an instance. */
@NullMarked
package dev.slotgate.standalone.state;

import org.jspecify.annotations.NullMarked;
