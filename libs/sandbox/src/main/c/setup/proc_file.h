#pragma once

/* Sets one of the kernel's settings, or fails. */
void proc_file_write(const char *path, const char *text);

/* The first character of a setting, or 0 if it cannot be read. */
char proc_file_initial(const char *path);
