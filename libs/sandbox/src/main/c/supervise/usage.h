/* What a command has used, and which limits it has run into, as far as PID 1 can tell without a cgroup. */
#pragma once

#include <sys/resource.h>

#include "protocol/plan.h"

enum reached { REACHED_PROCESSES = 1, REACHED_FILE_BYTES = 2, REACHED_CPU_SECONDS = 4 };

struct usage {
    int64_t began;
    uint64_t earlier_full_looks;
    uint8_t reached; /* Bits of enum reached. */
};

/* Once the root has been entered. */
void usage_open(const struct plan *plan);

struct usage usage_begin(void);

/* That of the step as a whole, since it was opened. */
struct usage *usage_of_step(void);

/* Notes a scratch folder that is full. A failed write is not traced, so this is for whenever the step may clean up next. */
void usage_look_at_scratch(void);

void usage_report(uint32_t command, const struct usage *usage, const struct rusage *used);
