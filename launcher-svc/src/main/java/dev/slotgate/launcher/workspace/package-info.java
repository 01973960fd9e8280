/** Turns an approval's places into open, checked and prepared grants on this host. */
@NullMarked
package dev.slotgate.launcher.workspace;

import org.jspecify.annotations.NullMarked;
