/** The self-test of a host, which needs no broker and changes nothing. */
@NullMarked
package dev.slotgate.launcher.doctor;

import org.jspecify.annotations.NullMarked;
