/**
 * {@code slotgate tmux}. Each session is a launch that runs a real tmux server, and each client is a command within it. This package
 * only finds the session that a command is for, and keeps what plain tmux shares among sessions.
 */
@NullMarked
package dev.slotgate.cli.tmux;

import org.jspecify.annotations.NullMarked;
