/** The demo: six incidents, played for real on a throwaway instance. */
@NullMarked
package dev.slotgate.cli.demo;

import org.jspecify.annotations.NullMarked;
