#pragma once

#include <stdint.h>
#include <time.h>

static inline int64_t clock_micros(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

static inline int64_t clock_millis(void) {
    return clock_micros() / 1000;
}

/* Of two waits in milliseconds, where -1 is for ever. */
static inline int clock_sooner(int one, int other) {
    return one < 0 || (other >= 0 && other < one) ? other : one;
}
