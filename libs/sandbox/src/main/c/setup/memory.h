/* What becomes of a step's memory when the host runs short of it, and when the step crashes. */
#pragma once

#include <stdbool.h>

/* Both need the host's /proc, and hold for all that PID 1 forks. */
void memory_yield_first(void);
void memory_forbid_dumps(void);

/* Whether that is one of the files in the step's /proc that would undo them. */
bool memory_is_setting(const char *path);
