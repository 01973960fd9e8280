#pragma once

/*
 * Becomes the command, found on env's PATH. Otherwise exits as a shell does, 127 or 126, with a line on stderr.
 * The tracer reports nothing until the gate is closed, and so hears only of the failure that the search ends with.
 */
_Noreturn void exec_command(char **argv, char **env, int gate);

/* Leaves a program nothing of the helper's but the standard streams: no other descriptor, and no blocked signal. */
void exec_prepare(void);
