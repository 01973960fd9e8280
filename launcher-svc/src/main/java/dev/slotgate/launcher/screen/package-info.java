/** What a terminal shows: a step's output parsed, filtered and rendered. */
@NullMarked
package dev.slotgate.launcher.screen;

import org.jspecify.annotations.NullMarked;
