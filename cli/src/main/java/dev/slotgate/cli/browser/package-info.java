/** The commands for browser scopes and their screenshots. */
@NullMarked
package dev.slotgate.cli.browser;

import org.jspecify.annotations.NullMarked;
