/* What becomes of a step's memory when the host runs short of it, and when the step crashes. */
#pragma once

/* Both need the host's /proc, and hold for all that PID 1 forks. The step's own /proc is read-only. */
void memory_yield_first(void);
void memory_forbid_dumps(void);
