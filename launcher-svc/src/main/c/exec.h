#pragma once

/* Becomes the command, found on env's PATH. Otherwise exits as a shell does, 127 or 126, with a line on stderr. */
_Noreturn void exec_command(char **argv, char **env);
