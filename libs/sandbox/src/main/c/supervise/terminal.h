/* The pseudo-terminal of a step that has asked for one. */
#pragma once

#include "protocol/plan.h"

/* Opens it in the step's own /dev/pts, and fills in both sides' standard streams. */
void terminal_open(const struct plan *plan, int ours[3], int theirs[3]);

/* For the command's process, once it leads a session. */
void terminal_control(void);

/* False if the order is no new size for this step's terminal. */
bool terminal_obey(const struct frame *order);
