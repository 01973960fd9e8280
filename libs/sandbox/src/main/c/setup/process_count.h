/*
 * The kernel counts processes against RLIMIT_NPROC by uid and user namespace. Under root, the command therefore gets a
 * user namespace that maps every id to itself and serves for nothing but that count.
 */
#pragma once

#include <sys/types.h>

/*
 * Needs root and the host's /proc. Returns a descriptor for setns, or -1 where the host allows no such namespace.
 * Counters that exist together need different numbers.
 */
int process_count_create(unsigned number);

/* No step has a capability in its counter, so it leaves nothing there, and a later step may have the same one. */
struct lease {
    int counter;
    pid_t holder; /* The step's PID 1, which outlives all its other processes; or 0. */
};

/* One that no step is using, valid until the next call. NULL where process_count_create would fail. */
struct lease *process_count_lease(void);
