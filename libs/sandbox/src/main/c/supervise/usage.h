/* What a step has used, and which limits it has run into, as far as PID 1 can tell without a cgroup. */
#pragma once

#include "protocol/plan.h"

/* Once the root has been entered. */
void usage_open(const struct plan *plan);

void usage_note_refused_fork(void);

/* Notes a scratch folder that is full. A failed write is not traced, so this is for whenever the step may clean up next. */
void usage_look_at_scratch(void);

/* Once every process has been reaped. */
void usage_report(void);
